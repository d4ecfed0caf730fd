// Lays out the page.
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Item } from "../../src/protocol.js";
import { isDraftAtRisk } from "../draft.js";
import { attempt, dismiss } from "../messages.js";
import { move } from "../operations.js";
import { type Message, state, update } from "../store.js";
import { showScope } from "../workspace.js";
import { Button } from "./button.js";
import { Composer } from "./composer.js";
import { Projects, Trash } from "./panels.js";
import { PreviewPane } from "./preview.js";
import { Search } from "./search.js";
import { Tree } from "./tree.js";

export function App() {
  // The long lists are not drawn again for each key of the prompt.
  const { search, results, folders, choice } = state;
  return (
    <>
      <Header />
      <nav aria-label="Workspace">
        {useMemo(() => <Search />, [search, results])}
        {useMemo(() => <Tree />, [folders, choice, search])}
        <Projects />
        <Trash />
      </nav>
      <main>
        <Composer />
        <PreviewPane />
      </main>
      <div id="toast" role="status">
        {state.messages.map((message) => (
          <Toast key={message} message={message} />
        ))}
      </div>
      {state.renaming && <Rename item={state.renaming} />}
    </>
  );
}

function Header() {
  const { name, scopes, scope, trouble } = state;
  return (
    <header>
      <h1>
        <span class="logo" aria-hidden="true">@</span> {name}
      </h1>
      <label hidden={scopes.length === 0}>
        Worktree{" "}
        <select value={scope ?? ""} onChange={({ currentTarget: { value } }) => attempt(() => showScope(value))}>
          {[{ path: "", branch: name }, ...scopes].map(({ path, branch }) => (
            <option key={path} value={path}>{branch ?? path}</option>
          ))}
        </select>
      </label>
      <span id="connection" role="status">
        {trouble} {isDraftAtRisk() && "Your latest typing is in this tab only."}
      </span>
    </header>
  );
}

function Toast({ message }: { message: Message }) {
  const { text, failed, undo } = message;
  const takeBack = async () => {
    await undo?.();
    dismiss(message);
  };
  return (
    <div>
      <span class={failed ? "failed" : undefined}>{text}</span>
      {undo && <Button action={takeBack}>Undo</Button>}
      <Button action={() => dismiss(message)}>Dismiss</Button>
    </div>
  );
}

/** Asks for a whole path, so that the keyboard can move an entry too. */
function Rename({ item: { path = "", label } }: { item: Item }) {
  const [dialog, input] = [useRef<HTMLDialogElement>(null), useRef<HTMLInputElement>(null)];
  useLayoutEffect(() => {
    dialog.current?.showModal();
    input.current?.setSelectionRange(path.length - label.length, path.length - (/(?<=.)\.[^.]*$/.exec(label)?.[0].length ?? 0));
  }, []);
  const finish = () => {
    const to = dialog.current?.returnValue === "move" ? input.current?.value : undefined;
    update({ renaming: undefined });
    if (to) attempt(() => move(path, to));
  };
  return (
    <dialog ref={dialog} aria-label="Rename or move" onClose={finish}>
      <form method="dialog">
        <label>
          New path, or a folder with a slash at its end <input ref={input} id="path" defaultValue={path} required spellcheck={false} />
        </label>
        <button value="move" class="primary">Rename</button>
        <button formNoValidate>Cancel</button>
      </form>
    </dialog>
  );
}
