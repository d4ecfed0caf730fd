// The part of the mention protocol (docs/protocol.md) that the extension uses.

export interface Ref {
  source: string;
  id: string;
}

export interface Item {
  ref: Ref;
  /** "file", "directory", "symbol", "commit", "group", "resource", or one added later. */
  kind: string;
  label: string;
  insertText: string;
  detail?: string;
  path?: string;
  root?: string;
  restricted?: boolean;
  ignored?: boolean;
  change?: string;
  reason?: string;
  warning?: string;
}

export interface Freshness {
  state: string;
  progress?: number;
}

export interface Source {
  id: string;
  label: string;
  capabilities: { browse: boolean };
}

export interface Resolution {
  status: string;
  exact?: boolean;
  item?: Item;
  reason?: string;
}

export interface SearchGroup {
  path: string;
  hits: { line: number; text: string; context?: string }[];
}

export interface SearchPage {
  groups: SearchGroup[];
  cursor?: string;
  freshness: Freshness;
}

export interface Attachment {
  mention: string;
  status: string;
  reason?: string;
  warning?: string;
  redactions?: number;
}

export interface RootStatus {
  root: string;
  files: number;
  paths: Freshness;
  content: Freshness;
  problems: string[];
}

export interface ItemPage {
  items: Item[];
  cursor?: string;
  freshness?: Freshness;
  errors?: { source: string; message: string }[];
}

/** Where a mention is being written. Both paths are absolute. */
export interface Origin {
  root?: string;
  from?: string;
}

interface Paged {
  root?: string;
  after?: string;
}

/** Each method's parameters and result, by its name after "mention/". */
export interface Methods {
  complete: [Origin & Paged & { query: string; sources?: string[]; context?: string; open?: string[] }, ItemPage];
  sources: [{ root?: string }, { sources: Source[] }];
  shortcuts: [Paged & { source: string }, ItemPage];
  children: [Origin & Paged & { ref?: Ref; source?: string }, ItemPage];
  resolve: [Origin & { reference: string; wait: boolean }, Resolution];
  prepare: [Origin & { refs: Ref[] }, { references: Item[] }];
  expand: [Origin & { text: string; wait: boolean }, { text: string; tokens: number; attachments: Attachment[] }];
  search: [Paged & { query: string }, SearchPage];
  record: [{ root?: string; paths: string[]; action: "used" }, unknown];
  status: [Record<string, never>, { version: string; roots: RootStatus[] }];
}
