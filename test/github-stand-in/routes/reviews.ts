import { z } from "zod";
import { hunksOf } from "../git/diff.js";
import { found, refuse, valid } from "../http-error.js";
import type { PullRequest } from "../pull-request.js";
import type { Anchor, Review, ReviewComment } from "../records.js";
import { type Call, route } from "../route.js";
import { reviewCommentShape, reviewShape } from "../shapes.js";
import { commentBody, commentText } from "./comments.js";

const side = z.enum(["LEFT", "RIGHT"]);
const inline = z.strictObject({
  path: z.string(),
  body: commentText,
  line: z.int().min(1),
  side: side.default("RIGHT"),
  start_line: z.int().min(1).optional(),
  start_side: side.optional(),
});
const single = inline
  .extend({
    commit_id: z.string(),
    line: inline.shape.line.optional(),
    subject_type: z.enum(["line", "file"]).optional(),
  })
  .refine((comment) => (comment.subject_type === "file") === (comment.line === undefined), "line is missing");
const review = z
  .strictObject({
    commit_id: z.string().optional(),
    body: commentText.optional(),
    event: z.enum(["COMMENT", "APPROVE", "REQUEST_CHANGES"]).optional(),
    comments: z.array(inline).default([]),
  })
  .refine(
    ({ body, event }) => body !== undefined || event === undefined || event === "APPROVE",
    "body is missing",
  );

const STATES = { COMMENT: "COMMENTED", APPROVE: "APPROVED", REQUEST_CHANGES: "CHANGES_REQUESTED" } as const;

type Placement = Omit<z.infer<typeof inline>, "line"> & { line?: number };

/** Refuses a comment unless all its lines lie in one hunk of the diff. */
async function anchorOf(pull: PullRequest, commitId: string, comment: Placement): Promise<Anchor> {
  const { path, line, side, start_line: startLine } = comment;
  const file = (await pull.diff(commitId)).find(({ filename }) => filename === path);
  if (!file) refuse("Path could not be resolved");
  if (line === undefined) return { path, side, commitId };
  if (startLine !== undefined && startLine >= line) refuse("start_line must precede the end line");
  const hunkAt = (at: number, of = side) =>
    hunksOf(file.patch ?? "", of).findIndex(({ first, last }) => first <= at && at <= last);
  if (hunkAt(line) < 0) refuse("Line could not be resolved");
  if (startLine !== undefined && hunkAt(startLine, comment.start_side) !== hunkAt(line)) {
    refuse("start_line must be part of the same hunk as the line");
  }
  return { path, line, startLine, side, commitId };
}

function commitOf(pull: PullRequest, sha = pull.headSha): string {
  const commits = pull.repository.git.history(pull.headSha);
  return commits.some((commit) => commit.sha === sha)
    ? sha
    : refuse("The commit is not part of the pull request");
}

function commentOf(call: Call): [PullRequest, ReviewComment] {
  const isMeant = ({ id }: ReviewComment) => id === call.id("comment_id");
  const pull = found(call.repository.pullRequests.find(({ reviewComments }) => reviewComments.some(isMeant)));
  return [pull, found(pull.reviewComments.find(isMeant))];
}

async function createReview({ pull, world, actor, body }: Call): Promise<Review> {
  const { commit_id, event, comments, body: text = "" } = valid(review, body);
  const commitId = commitOf(pull, commit_id);
  // One bad anchor loses the whole review.
  const placed = await Promise.all(
    comments.map(async (each) => [each.body, await anchorOf(pull, commitId, each)] as const),
  );
  const state = event ? STATES[event] : "PENDING";
  const created: Review = {
    id: world.nextId(),
    author: actor,
    body: text,
    commitId,
    state,
    submittedAt: new Date(),
  };
  pull.reviews.push(created);
  for (const [comment, anchor] of placed)
    pull.addReviewComment(actor, comment, { ...anchor, reviewId: created.id });
  return created;
}

export const reviewRoutes = [
  route("GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews", "pull_requests:read", (call) =>
    call.page(call.pull.reviews).map((each) => reviewShape(call.pull, each)),
  ),

  route(
    "POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews",
    "pull_requests:write",
    async (call) => reviewShape(call.pull, await createReview(call)),
    200,
  ),

  route(
    "PUT /repos/{owner}/{repo}/pulls/{pull_number}/reviews/{review_id}",
    "pull_requests:write",
    (call) => {
      const edited = found(call.pull.reviews.find(({ id }) => id === call.id("review_id")));
      edited.body = valid(commentBody, call.body).body;
      return reviewShape(call.pull, edited);
    },
  ),

  route("GET /repos/{owner}/{repo}/pulls/{pull_number}/comments", "pull_requests:read", (call) =>
    call.page(call.pull.reviewComments).map((comment) => reviewCommentShape(call.pull, comment)),
  ),

  route("POST /repos/{owner}/{repo}/pulls/{pull_number}/comments", "pull_requests:write", async (call) => {
    const { pull } = call;
    const comment = valid(single, call.body);
    const anchor = await anchorOf(pull, commitOf(pull, comment.commit_id), comment);
    return reviewCommentShape(pull, pull.addReviewComment(call.actor, comment.body, anchor));
  }),

  route("PATCH /repos/{owner}/{repo}/pulls/comments/{comment_id}", "pull_requests:write", (call) => {
    const [pull, comment] = commentOf(call);
    pull.editComment(comment, call.actor, valid(commentBody, call.body).body);
    return reviewCommentShape(pull, comment);
  }),

  route("DELETE /repos/{owner}/{repo}/pulls/comments/{comment_id}", "pull_requests:write", (call) => {
    const [{ reviewComments }, comment] = commentOf(call);
    reviewComments.splice(reviewComments.indexOf(comment), 1);
    return undefined;
  }),
];
