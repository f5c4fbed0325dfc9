import type { LinkTo } from "../../report/markdown-blocks.js";
import type { Judgement } from "../judge.js";
import type { Target } from "./target.js";

/** Links to lines by commit, so that they stay true after a push. */
export function linksOf({ webUrl, repository }: Target, { targetSha, headSha }: Judgement): LinkTo {
  return (path, line, side) => {
    const steps = [repository.owner, repository.repo, "blob", side === "base" ? targetSha : headSha];
    return `${webUrl}/${[...steps, ...path.split("/")].map(encodeURIComponent).join("/")}#L${line}`;
  };
}
