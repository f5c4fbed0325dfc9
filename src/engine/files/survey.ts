import type { Question } from "../../core/renderer.js";
import type { FileStore, StoredFile } from "./file-store.js";

/**
 * What is known of files by their ids, so that a search through a repository reads each version of a file once.
 * A `Map` will do. Share one only between snapshots in which an id always means the same content.
 */
export interface FileIndex {
  get(key: string): { readonly answer: unknown } | undefined;
  set(key: string, value: { readonly answer: unknown }): unknown;
  /** For an index that is kept elsewhere: called with the keys that `get` is about to be asked for. */
  prefetch?(keys: readonly string[]): Promise<void>;
}

const NO_ANSWER = { answer: undefined };

/** A run answers a question once for each version of a file. `index` has the answers of earlier runs. */
export async function survey<Answer>(
  store: FileStore,
  index: FileIndex | undefined,
  question: Question<Answer>,
  paths: readonly string[],
): Promise<Map<string, Answer>> {
  const { name } = question;
  const files = paths
    .map((path) => store.fileAt(path))
    .filter((file): file is StoredFile => file?.entry.kind === "file");
  const isUnanswered = ({ answers }: StoredFile): boolean => answers?.has(name) !== true;
  if (index) await recall(index, name, files.filter(isUnanswered));
  const take = (file: StoredFile, answer: Answer | undefined): void => {
    note(file, name, answer);
    index?.set(keyOf(file, name), answer === undefined ? NO_ANSWER : { answer });
  };
  if (question.answerBytes) {
    for (const file of new Set(files.filter(isUnanswered))) {
      const bytes = await store.readBytes(file.path);
      take(file, bytes && question.answerBytes(bytes));
    }
  } else {
    await store.skim(files.filter(isUnanswered), (file, text) => {
      // The other side may have answered for the same file meanwhile.
      if (!isUnanswered(file)) return;
      take(
        file,
        typeof text === "string" ? question.answer(text, file.path) : text && question.ifUnreadable?.(text),
      );
    });
  }

  const found = new Map<string, Answer>();
  for (const { path, answers } of files) {
    const answer = answers?.get(name);
    if (answer !== undefined) found.set(path, answer as Answer);
  }
  return found;
}

async function recall(index: FileIndex, question: string, files: readonly StoredFile[]): Promise<void> {
  const keys = new Map(files.map((file) => [keyOf(file, question), file]));
  await index.prefetch?.([...keys.keys()]);
  for (const [key, file] of keys) {
    const known = index.get(key);
    if (known) note(file, question, known.answer);
  }
}

function note(file: StoredFile, question: string, answer: unknown): void {
  (file.answers ??= new Map()).set(question, answer);
}

function keyOf({ entry, path }: StoredFile, question: string): string {
  return `${question}\0${entry.id}\0${path}`;
}
