import { expect, test } from "@jest/globals";
import { FileTree } from "../../src/core/file-tree.js";
import { FileStore } from "../../src/engine/files/file-store.js";
import { RecordingFiles } from "../../src/engine/files/recording-files.js";
import { snapshotOf } from "../../src/index.js";

async function filesOf(paths) {
  const snapshot = snapshotOf(Object.fromEntries(paths.map((path) => [path, ""])));
  const tree = new FileTree(
    () => paths,
    () => true,
  );
  return new RecordingFiles("head", new FileStore(snapshot, await snapshot.list()), tree);
}

const isPin = (path) => path.endsWith(".pin");

test.each(["", "a", "a/b"])("a listing of %j takes in the subfolders that it names", async (folder) => {
  const inside = (paths) => paths.map((path) => (folder === "" ? path : `${folder}/${path}`));
  const files = await filesOf(inside(["x.pin", "x.txt", "tool/deep/y.pin", "other/z.pin"]));
  expect(files.filesIn(folder, isPin, ["tool", "tool/deep"])).toEqual(inside(["x.pin", "tool/deep/y.pin"]));
});

test("a file that would appear in a named subfolder matters, although there is no such folder yet", async () => {
  const files = await filesOf(["a/x.txt"]);
  expect(files.filesIn("a", isPin, ["tool"])).toEqual([]);
  const paths = [
    "a/x.pin",
    "a/tool/x.pin",
    "a/tool/x.txt",
    "a/other/x.pin",
    "a/tool/deep/x.pin",
    "tool/x.pin",
  ];
  expect(paths.filter((path) => files.dependsOn(path))).toEqual(["a/x.pin", "a/tool/x.pin"]);
});
