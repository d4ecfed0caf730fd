// All that the page knows. The views are drawn from it, and the other modules keep it true to the disk and the connection.
import type { Attachment, Deletion, Group, Item, Project, Scope } from "../src/protocol.js";

export interface Folder {
  items: Item[];
  total: number;
  failure?: string;
}

/** Where a page of text starts: at a line or, within a very long one, at a byte. */
export interface Start {
  line: number;
  offset?: number;
}

/** The entry that is highlighted and previewed. */
export interface Choice {
  path: string;
  /** The line that was searched for or gone to. */
  line?: number;
  /** The file was chosen, and the line is only where to look first. */
  isWhole?: boolean;
  start?: Start;
}

export interface TextPage {
  start: Start;
  /** Where it starts in the file, in bytes. */
  offset: number;
  lines: string[];
  next?: Start;
}

export interface Preview {
  choice: Choice;
  /** It is absent if the entry is gone. */
  item?: Item;
  note?: string;
  media?: { tag: "img" | "video" | "audio"; src: string };
  text?: TextPage;
}

export interface Message {
  text: string;
  failed?: boolean;
  undo?: () => unknown;
}

export interface State {
  name: string;
  /** What is wrong with the connection, if anything is. */
  trouble?: string;
  scopes: Scope[];
  /** The path of the worktree on show, or "" for the root. It is undefined until the page knows where it was left. */
  scope?: string;
  /** The open folders, by path. */
  folders: ReadonlyMap<string, Folder>;
  choice?: Choice;
  preview?: Preview;
  renaming?: Item;
  search: { query: string; pages: number };
  results?: { groups: Group[]; hasMore: boolean; note?: string };
  draft: string;
  /** The draft as the server has it. */
  keptDraft?: string;
  attachments: Attachment[];
  projects: Project[];
  deletions: Deletion[];
  messages: Message[];
}

export let state: Readonly<State> = {
  name: "mentionls",
  scopes: [],
  folders: new Map(),
  search: { query: "", pages: 1 },
  draft: "",
  attachments: [],
  projects: [],
  deletions: [],
  messages: [],
};

const listeners = new Set<() => void>();

export function update(change: Partial<State>): void {
  state = { ...state, ...change };
  for (const listener of listeners) listener();
}

export function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}
