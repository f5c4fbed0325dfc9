const RELEASE = "https://github.com/gardener/gardener/blob/v1.149.3";

export const SOURCES = {
  shoot: `${RELEASE}/pkg/api/core/validation/shoot.go`,
  shootTypes: `${RELEASE}/pkg/apis/core/v1beta1/types_shoot.go`,
  seed: `${RELEASE}/pkg/api/core/validation/seed.go`,
  garden: `${RELEASE}/pkg/api/operator/v1alpha1/validation/garden.go`,
  gardenComponents: `${RELEASE}/pkg/operator/controller/garden/garden/components.go`,
  admission: `${RELEASE}/plugin/pkg/shoot/validator/admission.go`,
  references: `${RELEASE}/plugin/pkg/global/resourcereferencemanager/admission.go`,
  zoneRemoval: `${RELEASE}/plugin/pkg/utils/miscellaneous.go`,
  botanist: `${RELEASE}/pkg/gardenlet/operation/botanist/etcd.go`,
  component: `${RELEASE}/pkg/component/etcd/etcd/etcd.go`,
  timeWindow: `${RELEASE}/pkg/apis/utils/timewindow/timewindow.go`,
  versions: `${RELEASE}/pkg/utils/validation/kubernetesversion/version.go`,
} as const;
