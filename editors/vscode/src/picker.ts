// A quick pick whose rows come from the server, a page at a time and in the server's order.
import * as vscode from "vscode";
import { messageOf, plain } from "./text";

/** A row. Its texts may be anyone's. With a value it can be chosen, and with a listing it can be entered. */
export interface Entry<T> {
  /** The same for the same value in any listing. */
  key: string;
  icon: string;
  label: string;
  description?: string;
  /** Shown on a second line. */
  warning?: string;
  value?: T;
  listing?: Listing<T>;
}

export interface Page<T> {
  entries: Entry<T>[];
  /** What keeps the page from being whole, such as a source that failed. */
  notes?: string[];
  next?: (token: vscode.CancellationToken) => Promise<Page<T>>;
}

/** One level of the picker, such as a folder. */
export interface Listing<T> {
  title: string;
  placeholder: string;
  load(query: string, token: vscode.CancellationToken): Promise<Page<T>>;
}

interface Row<T> extends vscode.QuickPickItem {
  entry?: Entry<T>;
  action?: "up" | "more";
}

/** Shows the picker, and returns the chosen values: none if it was dismissed. */
export function pick<T>(top: Listing<T>): Promise<T[]> {
  return new Promise((resolve) => {
    new Picker(top, resolve).show();
  });
}

class Picker<T> {
  private readonly input = vscode.window.createQuickPick<Row<T>>();
  private readonly parents: Listing<T>[] = [];
  private readonly marked = new Map<string, T>();
  /** What the page was asked for. */
  private query = "";
  private page: Page<T> = { entries: [] };
  private chosen: T[] = [];
  private loading: { cancellation: vscode.CancellationTokenSource; done: Promise<void> } | undefined;

  constructor(
    private listing: Listing<T>,
    private readonly finish: (values: T[]) => void,
  ) {}

  show(): void {
    const { input } = this;
    // VS Code would sort by its own match. The property is missing only from the types.
    Object.assign(input, { sortByLabel: false });
    const markCommand = vscode.commands.registerCommand("mentionls.picker.mark", () => this.withActiveRow(this.mark));
    input.onDidChangeValue((value) => {
      // VS Code echoes a value that was set here. To load again would send the highlight back to the top.
      if (value !== this.query) this.reload();
    });
    input.onDidAccept(() => this.withActiveRow(this.accept));
    input.onDidTriggerButton(this.leave);
    input.onDidTriggerItemButton(({ item }) => {
      this.mark(item);
    });
    input.onDidChangeActive(([row]) => {
      if (row?.action === "more") this.loadMore();
    });
    input.onDidHide(() => {
      this.loading?.cancellation.cancel();
      markCommand.dispose();
      input.dispose();
      void vscode.commands.executeCommand("setContext", "mentionls.pickerOpen", false);
      this.finish(this.chosen);
    });
    void vscode.commands.executeCommand("setContext", "mentionls.pickerOpen", true);
    this.open(this.listing);
    input.show();
  }

  /** A key may come before the rows for what was typed. It is meant for those, not for the ones on show. */
  private async withActiveRow(act: (row: Row<T> | undefined) => void): Promise<void> {
    while (this.loading) await this.loading.done;
    act(this.input.activeItems[0]);
  }

  private readonly accept = (row: Row<T> | undefined): void => {
    if (row?.action === "up") {
      this.leave();
    } else if (row?.action === "more") {
      this.loadMore();
    } else if (row?.entry?.listing && !this.marked.has(row.entry.key)) {
      this.parents.push(this.listing);
      this.open(row.entry.listing);
    } else {
      const value = row?.entry?.value;
      this.chosen = this.marked.size > 0 || value === undefined ? [...this.marked.values()] : [value];
      if (this.chosen.length > 0) this.input.hide();
    }
  };

  private readonly mark = (row: Row<T> | undefined): void => {
    const entry = row?.entry;
    if (entry?.value === undefined) return;
    if (!this.marked.delete(entry.key)) this.marked.set(entry.key, entry.value);
    this.render(entry);
  };

  private readonly leave = (): void => {
    const parent = this.parents.pop();
    if (parent) this.open(parent);
  };

  private open(listing: Listing<T>): void {
    this.listing = listing;
    this.input.value = "";
    this.input.placeholder = listing.placeholder;
    this.input.buttons = this.parents.length > 0 ? [vscode.QuickInputButtons.Back] : [];
    this.reload();
  }

  private reload(): void {
    this.query = this.input.value;
    this.load([], (token) => this.listing.load(this.query, token));
  }

  private loadMore(): void {
    if (this.page.next && !this.loading) this.load(this.page.entries, this.page.next);
  }

  private load(kept: Entry<T>[], fetch: (token: vscode.CancellationToken) => Promise<Page<T>>): void {
    this.loading?.cancellation.cancel();
    const cancellation = new vscode.CancellationTokenSource();
    const done = fetch(cancellation.token)
      .catch((error: unknown): Page<T> => ({ entries: [], notes: [messageOf(error)] }))
      .then((page) => {
        if (this.loading?.cancellation === cancellation) this.loading = undefined;
        if (cancellation.token.isCancellationRequested) return;
        this.page = { ...page, entries: [...kept, ...page.entries] };
        this.input.busy = false;
        this.render(page.entries[0], kept.length > 0);
      });
    this.loading = { cancellation, done };
    this.input.busy = true;
  }

  private render(active: Entry<T> | undefined, keepScrollPosition = true): void {
    const { input, page, marked } = this;
    const isEmpty = input.value !== "" && page.entries.length === 0 && !page.notes?.length;
    const rows: Row<T>[] = [
      ...(marked.size > 0 ? [row<T>("check-all", `Insert ${marked.size} marked`)] : []),
      ...(this.parents.length > 0 && !input.value ? [row<T>("arrow-left", "..", { action: "up" })] : []),
      ...(page.notes ?? []).map((note) => row<T>("warning", note)),
      ...(isEmpty ? [row<T>("info", "Nothing found.")] : []),
      ...page.entries.map((entry) => this.entryRow(entry)),
      ...(page.next ? [row<T>("ellipsis", "More", { action: "more" })] : []),
    ];
    input.title = plain(this.listing.title);
    input.keepScrollPosition = keepScrollPosition;
    input.items = rows;
    input.activeItems = active ? rows.filter((each) => each.entry === active) : [];
  }

  private entryRow(entry: Entry<T>): Row<T> {
    const marked = this.marked.has(entry.key);
    const button = {
      iconPath: new vscode.ThemeIcon(marked ? "remove" : "add"),
      tooltip: marked ? "Unmark" : "Mark (Shift+Enter)",
    };
    return row(marked ? "check" : entry.icon, entry.label, {
      entry,
      description: plain(entry.description ?? ""),
      detail: entry.warning && `$(warning) ${plain(entry.warning)}`,
      buttons: entry.value === undefined ? [] : [button],
    });
  }
}

function row<T>(icon: string, label: string, more?: Partial<Row<T>>): Row<T> {
  return { iconPath: new vscode.ThemeIcon(icon), label: plain(label), alwaysShow: true, ...more };
}
