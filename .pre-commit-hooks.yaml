- id: etcd-validate
  name: etcd-validate
  description: Blocks a commit that would break a cluster's etcd.
  entry: etcd-validate check --staged
  language: node
  # A deleted file, a version pin or a values file can decide the verdict, so no list of files would do.
  always_run: true
  pass_filenames: false
