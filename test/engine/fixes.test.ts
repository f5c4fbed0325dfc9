import { describe, expect, test } from "@jest/globals";
import { applyFix, brief, judge } from "../support/judge.js";
import { kops, withVersion } from "../support/specs.js";

const file = (text) => ({ "a.yaml": text });
const firstOf = async (rule, base, head) =>
  (await judge(base, head)).findings.find((finding) => finding.rule === rule);

describe("a fix", () => {
  test("covers main and events together where one alone would add an error", async () => {
    const [base, head] = [file(withVersion("3.6.12")), file(withVersion("3.5.31"))];
    const { fix } = await firstOf("etcd/minor-downgrade", base, head);
    expect(fix.map(({ line }) => line)).toEqual([11, 16]);
    expect(applyFix(head, fix)).toEqual(base);
  });

  test("is the finding's own where that is enough", async () => {
    const head = file(kops({ etcd: ["provider: Legacy"] }));
    const { fix } = await firstOf("kops/provider", file(kops()), head);
    expect(brief(await judge(file(kops()), applyFix(head, fix)))).toEqual(["error kops/provider a.yaml:15"]);
  });

  test("is withheld when it would add an error", async () => {
    const misspelt = (version) =>
      firstOf("kops/unknown-field", file(kops()), file(kops({ etcd: [`verison: ${version}`] })));
    expect((await misspelt("3.6.12")).fix).toMatchObject([{ after: ["    version: 3.6.12"] }]);
    expect((await misspelt("3.5.31")).fix).toBeUndefined();
  });

  test("keeps quotes and comments", async () => {
    const head = file(withVersion('"3.5.31" # pinned'));
    const { fix } = await firstOf("etcd/minor-downgrade", file(withVersion("3.6.12")), head);
    expect(fix[0].after).toEqual(['    version: "3.6.12" # pinned']);
  });

  test("renames a quoted key inside its quotes", async () => {
    const { fix } = await firstOf(
      "kops/unknown-field",
      file(kops()),
      file(kops({ etcd: ['"verison": 3.6.12'] })),
    );
    expect(fix[0].after).toEqual(['    "version": 3.6.12']);
  });

  test("deletes nothing that lies between two keys", async () => {
    const head = file(kops().replace("- name: main", "- provider: Legacy\n    # keep me\n    name: main"));
    expect((await firstOf("kops/provider", file(kops()), head)).fix).toBeUndefined();
  });

  test("moves the next key up to the dash of a removed first key", async () => {
    const head = file(kops().replace("- name: main", "- provider: Legacy\n    name: main"));
    const { fix } = await firstOf("kops/provider", file(kops()), head);
    expect(applyFix(head, fix)).toEqual(file(kops()));
  });
});
