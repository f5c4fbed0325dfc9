import {
  besideCluster,
  cluster,
  customImage,
  etcd,
  kubernetes,
  onEvery,
  onMain,
  pin,
} from "../../../../src/formats/kops/samples.js";
import { testRule } from "../../../support/rules.js";
import { change, twice } from "../support.js";

const VERSION = onEvery({ version: "3.6.12" });
const IMAGE = customImage("3.6.12");
const withImage = (image: string) => cluster.created({ ...VERSION, ...onMain({ image }) });

testRule("kops/image-requires-version", {
  "takes an empty version as none": {
    example: cluster.created(onMain({ image: "etcd:v3.6.12", version: "" })),
    want: [{ line: 14, message: "`etcd:v3.6.12` and no `version`" }],
  },
  "takes an empty image as none": { example: cluster.created(onMain({ image: "" })), want: [] },
  "leaves a wrong type to its own rule": {
    example: cluster.created(onMain({ image: "etcd:v3.6.12", version: 3.6 })),
    want: [],
  },
});

testRule("kops/custom-image", {
  "warns when it is introduced": { example: cluster.created(IMAGE), want: twice(15, 21, "has not tested") },
  "warns when a kOps upgrade makes it count": {
    example: besideCluster(pin("1.36.2"), pin("1.37.0"), IMAGE),
    want: twice(15, 21),
  },
  "does not warn again": { example: cluster.changed(IMAGE, onEvery({ cpuRequest: "200m" })), want: [] },
  "is silent where it is ignored": { example: cluster.created(IMAGE, pin("1.36.2")), want: [] },
});

testRule("kops/image-tag-mismatch", {
  "reads past a port and before a digest": {
    example: withImage("registry.example.com:5000/etcd:3.6.1-0@sha256:ab"),
    want: [{ line: 15, message: "tagged `3.6.1`, but its `version` is `3.6.12`" }],
  },
  "ignores a v and a suffix": { example: withImage("etcd:v3.6.12-arm64"), want: [] },
  "ignores a tag that is no full version": { example: withImage("etcd:3.5"), want: [] },
});

testRule("kops/image-ignored", {
  "names the release": {
    example: cluster.created(IMAGE, pin("1.36.2")),
    want: twice(15, 21, "kOps 1.36.2 ignores"),
  },
  "assumes a release that has images": {
    example: cluster.created({ ...IMAGE, ...kubernetes("1.30.1") }),
    want: [],
  },
});

testRule("kops/floating-image", {
  "does not take a port for a tag": {
    example: withImage("registry.example.com:5000/etcd"),
    want: [{ line: 15 }],
  },
  "covers etcd-manager's image": {
    example: cluster.created(onMain({ "manager.image": "etcd-manager:latest" })),
    want: [{ line: 15, message: "`etcd-manager:latest`" }],
  },
  "accepts a digest, even beside latest": { example: withImage("etcd:latest@sha256:ab"), want: [] },
});

testRule("kops/image-immutable", {
  "refuses adding one": {
    example: cluster.changed(VERSION, IMAGE),
    want: twice(15, 21, "from unset to `registry"),
  },
  "refuses removing one": {
    example: cluster.changed(IMAGE, onEvery({ image: null })),
    want: twice(15, 21, "to unset"),
  },
  "applies when only the head's release has images": {
    example: change(
      { ...cluster.files(VERSION), ...pin("1.36.2") },
      { ...cluster.files(IMAGE), ...pin("1.37.0") },
    ),
    want: twice(15, 21),
  },
  "does not apply before 1.37": { example: cluster.changed(VERSION, IMAGE, pin("1.36.2")), want: [] },
  "takes an empty image as none": { example: cluster.changed({}, onEvery({ image: "" })), want: [] },
  "lets a new etcd cluster have one": {
    example: cluster.changed(VERSION, {
      "spec.etcdClusters.2": { ...etcd("leases"), version: "3.6.12", image: "etcd:v3.6.12" },
    }),
    want: [],
  },
});

testRule("kops/version-locked-by-image", {
  "compares the text": {
    example: cluster.changed(IMAGE, onEvery({ version: "v3.6.12" })),
    want: twice(14, 20, "from `3.6.12` to `v3.6.12`"),
  },
  "covers a version that comes with the image": {
    example: cluster.changed({}, IMAGE),
    want: twice(14, 20, "from unset"),
  },
  "goes by the head's image": {
    example: cluster.changed(IMAGE, onEvery({ image: undefined, version: "3.6.11" })),
    want: [],
  },
  "does not apply before 1.37": {
    example: cluster.changed(IMAGE, onEvery({ version: "3.6.11" }), pin("1.36.2")),
    want: [],
  },
  "does not pass a new version beside a templated image": {
    example: cluster.changed(onEvery({ version: "3.6.11", image: "${IMAGE}" }), VERSION),
    want: "unchecked",
  },
});
