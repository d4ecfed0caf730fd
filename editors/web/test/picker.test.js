// The controller, with replies that the test hands out late, out of order or as failures.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import { MentionError, Picker } from "../dist/index.js";

const item = (id, kind = "file") => ({ ref: { source: "files", id }, kind, label: id, path: id, insertText: "@" + id });
const page = (ids, more = {}) => ({ items: ids.map((id) => item(id.replace("/", ""), id.endsWith("/") ? "directory" : "file")), ...more });

function setUp(options) {
  const calls = [];
  const call = (method, params, signal) => new Promise((resolve, reject) => calls.push({ method, params, signal, resolve, reject }));
  const picker = new Picker({ call }, options);
  const answer = (result, at = -1) => (calls.at(at)[result instanceof Error ? "reject" : "resolve"](result), settle());
  return { picker, calls, answer, labels: () => picker.state.items.map(({ label }) => label) };
}

test("a late reply or failure never replaces a newer one", async () => {
  const { picker, calls, answer, labels } = setUp();
  for (const query of ["a", "ab", "abc"]) picker.search(query, "the prompt");
  assert.deepEqual(calls.map(({ signal }) => signal.aborted), [true, true, false]);
  assert.equal(calls[2].params.context, "the prompt");
  await answer(page(["new"]), 2);
  await answer(page(["old"]), 0);
  await answer(new Error("too late"), 1);
  assert.deepEqual([labels(), picker.state.error], [["new"], undefined]);
});

test("arrows enter and leave a folder, typing leaves it, and its read is cancelled apart from searches", async () => {
  const { picker, calls, answer, labels } = setUp();
  picker.search("s");
  await answer(page(["src/", "a"]));
  assert(picker.enter());
  assert.deepEqual([calls[1].method, calls[1].params.ref.id], ["children", "src"]);
  await answer(page(["inner"], { total: 7 }));
  assert.deepEqual([labels(), picker.state.total, picker.enter()], [["inner"], 7, false]);
  assert(picker.back());
  await answer(page(["src/"]));
  assert(!picker.back());
  picker.enter();
  picker.search("sx");
  assert.deepEqual([calls[3].signal.aborted, picker.state.trail], [false, []]);
  await answer(page(["found"]), 4);
  await answer(page(["inner"]), 3);
  assert.deepEqual(labels(), ["found"]);
});

test("opening paints the last list and asks again, and a failure is no empty list", async () => {
  const { picker, calls, answer, labels } = setUp();
  picker.search("");
  await answer(page(["src/"]));
  picker.close();
  picker.search("");
  assert.deepEqual([labels(), calls.length], [["src"], 2]);
  await answer(page(["src/"], { errors: [{ source: "git", message: "slow" }] }));
  assert.equal(picker.state.error, "git: slow");
  picker.enter();
  await answer(new MentionError("source_failed", "unreadable"));
  assert.deepEqual([labels(), picker.state.error], [[], "unreadable"]);
});

test("pages are appended without repeats, start over when expired, and stop at a cursor that repeats", async () => {
  const { picker, calls, answer, labels } = setUp();
  picker.search("");
  await answer(page(["a", "b"], { cursor: "1" }));
  picker.activate(1);
  await answer(page(["b", "c"], { cursor: "2" }));
  assert.deepEqual([labels(), picker.state.active], [["a", "b", "c"], 1]);
  picker.reach(2);
  await answer(new MentionError("cursor_expired", "gone"));
  assert.deepEqual(calls.map(({ params }) => params.after), [undefined, "1", "2", undefined]);
  await answer(page(["z"], { cursor: "3" }));
  assert.deepEqual(labels(), ["z"]);
  picker.reach(0);
  await answer(page(["y"], { cursor: "3" }));
  picker.reach(1);
  assert.deepEqual([labels(), calls.length], [["z", "y"], 5]);
  assert.match(picker.state.error, /repeats/);
});

test("confirming waits for the rows, prepares every time, and stays open if that fails", async () => {
  const { picker, calls, answer } = setUp();
  picker.search("a");
  const first = picker.confirm();
  await answer(page(["a", "b"]));
  await answer(new MentionError("not_found", "a is gone"));
  assert.deepEqual([await first, picker.state.open, picker.state.error], [undefined, true, "a is gone"]);
  picker.toggleMark();
  picker.activate(1);
  picker.toggleMark();
  const second = picker.confirm();
  await settle();
  assert.deepEqual(calls.at(-1).params.refs.map(({ id }) => id), ["a", "b"]);
  await answer({ references: [item("a"), item("b")] });
  assert.deepEqual([(await second).length, picker.state.open], [2, false]);
});

test("typing on overtakes a confirmation", async () => {
  const { picker, answer } = setUp();
  picker.search("a");
  await answer(page(["a"]));
  const confirming = picker.confirm();
  await settle();
  picker.search("ax");
  await answer({ references: [item("a")] }, 1);
  assert.deepEqual([await confirming, picker.state.open], [undefined, true]);
});

test("each tab has its source and its own provenance filter", () => {
  const { picker, calls } = setUp({ sources: ["files", "git"] });
  picker.search("");
  picker.setProvenance({ agents: ["claude"] });
  picker.setTab("git");
  picker.setTab("files");
  const asked = calls.slice(2).map(({ params }) => [params.sources, params.provenance]);
  assert.deepEqual(asked, [[["git"], undefined], [["files"], { agents: ["claude"] }]]);
});

test("a picker of one folder can create it", async () => {
  const { picker, calls, answer, labels } = setUp({ folderOnly: true });
  picker.search("new");
  assert.deepEqual(calls[0].params.kinds, ["directory"]);
  void picker.createFolder("new");
  await answer({ item: item("new", "directory") });
  await answer(page([]), 0);
  assert.deepEqual([calls[1].params, labels()], [{ parent: "", name: "new" }, ["new"]]);
});
