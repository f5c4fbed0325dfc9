/** An etcd release, as a spec or an installer's table names it. */
export interface EtcdVersion {
  readonly major: number;
  readonly minor: number;
  readonly patch: number;
  /** The semantic version, with any image revision as its pre-release part: `3.4.3-1`. */
  readonly full: string;
}
