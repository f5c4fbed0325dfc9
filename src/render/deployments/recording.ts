import type { SideName } from "../../core/field.js";
import type { Files, FileText } from "../../core/files.js";
import { hash } from "../../core/hash.js";
import type { FileEntry } from "../../core/snapshot.js";

/** Keeps the calls of work that is done once and used by several units, so that each of them can make them again. */
export class Recording implements Files {
  readonly side: SideName;
  readonly paths = new Set<string>();
  private readonly listings: ((files: Files) => unknown)[] = [];

  constructor(private readonly files: Files) {
    this.side = files.side;
  }

  /** Equal on two sides only if every file that was asked for is. */
  get digest(): string {
    const found = [...this.paths].flatMap((path) => this.files.entry(path)?.id.concat(" ", path) ?? []);
    return hash(found.sort().join("\n"));
  }

  replayOn(files: Files): void {
    for (const path of this.paths) files.entry(path);
    for (const list of this.listings) list(files);
  }

  entry(path: string): FileEntry | undefined {
    this.paths.add(path);
    return this.files.entry(path);
  }

  read(path: string): Promise<FileText> {
    this.paths.add(path);
    return this.files.read(path);
  }

  readBytes(path: string): Promise<Uint8Array | undefined> {
    this.paths.add(path);
    return this.files.readBytes(path);
  }

  filesIn(...query: Parameters<Files["filesIn"]>): readonly string[] {
    return this.list((files) => files.filesIn(...query));
  }

  filesUnder(folder: string, isWanted: (path: string) => boolean): readonly string[] {
    return this.list((files) => files.filesUnder(folder, isWanted));
  }

  filesNamed(name: string): readonly string[] {
    return this.list((files) => files.filesNamed(name));
  }

  private list(call: (files: Files) => readonly string[]): readonly string[] {
    this.listings.push(call);
    return call(this.files);
  }
}
