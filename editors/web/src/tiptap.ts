// The picker for Tiptap, with a chip for each mention. editor.getText() gives the prompt with the chips as mention text.
import { type ChainedCommands, Node, getTextBetween, getTextSerializersFromSchema } from "@tiptap/core";
import { closeHistory, isHistoryTransaction } from "@tiptap/pm/history";
import { Plugin } from "@tiptap/pm/state";
import type { Caller } from "./client.js";
import type { PickerOptions } from "./picker.js";
import { Popup } from "./popup.js";

/** Returns the extension to add to an editor. */
export function mentions(client: Caller, options: PickerOptions = {}) {
  return Node.create({
    name: "mentionChip",
    group: "inline",
    inline: true,
    atom: true,
    // The popup gets Enter before the paragraph does.
    priority: 1000,

    addAttributes: () => ({
      text: { default: "", rendered: false, parseHTML: (chip) => chip.dataset.mention },
      label: { default: "", rendered: false, parseHTML: (chip) => chip.textContent },
    }),
    parseHTML: () => [{ tag: "span[data-mention]" }],
    renderHTML({ node }) {
      const { text, label } = node.attrs as { text: string; label: string };
      return ["span", { class: "mentionls-chip", "data-mention": text, title: text }, label];
    },
    renderText: ({ node }) => node.attrs.text as string,

    addProseMirrorPlugins() {
      const { editor, name } = this;
      let popup: Popup | undefined;
      let isTyping = false;
      const before = (position: number) => {
        const { doc, schema } = editor.state;
        const end = doc.resolve(Math.min(position, doc.content.size));
        const text = getTextBetween(doc, { from: 0, to: end.pos }, { blockSeparator: "\n", textSerializers: getTextSerializersFromSchema(schema) });
        // A chip is a finished mention. The zero-width space, which is white space to typed.ts, ends it.
        const typed = end.nodeBefore?.isText ? (end.nodeBefore.text ?? "") : "";
        return end.parentOffset > typed.length ? `${text.slice(0, text.length - typed.length)}\ufeff${typed}` : text;
      };
      /** Makes an edit one step of the history, and moves the selection with the text around it. */
      const edit = (change: (chain: ChainedCommands) => ChainedCommands) => {
        const { selection } = editor.state;
        change(editor.chain().focus())
          .command(({ tr }) => !!closeHistory(tr).setSelection(selection.map(tr.doc, tr.mapping)))
          .run();
      };
      return [
        new Plugin({
          view(view) {
            popup = new Popup(
              client,
              {
                element: view.dom,
                caret: () => (editor.state.selection.empty ? editor.state.selection.from : undefined),
                before,
                place: (position) => view.coordsAtPos(position),
                insert(from, to, references) {
                  const chips = references.flatMap(({ insertText, label, kind }) => [
                    { type: "text", text: " " },
                    { type: name, attrs: { text: insertText, label: `@${label}${kind === "directory" ? "/" : ""}` } },
                  ]);
                  edit((chain) => chain.insertContentAt({ from, to }, chips.slice(1)));
                },
                newLine: (position) => edit((chain) => chain.setTextSelection(position).splitBlock()),
              },
              options,
            );
            return {
              update() {
                if (!view.composing) popup?.sync(isTyping);
              },
              destroy: () => popup?.destroy(),
            };
          },
          filterTransaction(transaction) {
            if (transaction.docChanged || transaction.selectionSet) {
              isTyping = transaction.docChanged && !transaction.getMeta("uiEvent") && !isHistoryTransaction(transaction);
            }
            return true;
          },
          props: {
            handleKeyDown: (_, event) => popup?.handleKey(event) ?? false,
            handleDOMEvents: {
              blur: () => void popup?.picker.close(),
              // ProseMirror reads the composed text a moment after the event.
              compositionend: () => void setTimeout(() => popup?.sync(true), 30),
            },
          },
        }),
      ];
    },
  });
}
