/** Branch rules name the check, so this can never change. */
export const CHECK_NAME = "etcd-validate";
