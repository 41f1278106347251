import { acceptCompletion, autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { PostgreSQL, sql, type SQLNamespace } from "@codemirror/lang-sql";
import { EditorView, keymap } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { TableDescription } from "../../../query/sql/describe-schema.ts";
import { baseOf } from "./base.ts";

interface SqlEditorProps {
  readonly text: string;
  readonly tables: readonly TableDescription[];
  onText(text: string): void;
  onRun(text: string): void;
}

const columnsOf = ({ columns }: TableDescription): { label: string; type: string; detail: string; info: string }[] =>
  columns.map(({ name, type, description }) => ({
    label: name,
    type: "property",
    detail: type.toLowerCase(),
    info: description,
  }));

export function SqlEditor({ text, tables, onText, onRun }: SqlEditorProps): JSX.Element {
  const [box, view] = [useRef<HTMLDivElement>(null), useRef<EditorView>(undefined)];
  useLayoutEffect(() => {
    const schema: SQLNamespace = Object.fromEntries(
      tables.map((table) => [
        table.name,
        { self: { label: table.name, type: "class", info: table.description }, children: columnsOf(table) },
      ]),
    );
    const grammar = sql({ dialect: PostgreSQL, schema, upperCaseKeywords: true });
    const run = ({ state }: EditorView): boolean => (onRun(state.doc.toString()), true);
    view.current = new EditorView({
      parent: box.current!,
      doc: text,
      extensions: [
        keymap.of([
          { key: "Mod-Enter", run },
          { key: "Tab", run: acceptCompletion },
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        baseOf("SQL"),
        history(),
        autocompletion(),
        grammar,
        // The library offers columns only after a table's name and a dot. These are those of each table that the query names.
        grammar.language.data.of({
          autocomplete(context: CompletionContext) {
            const [word, named] = [context.matchBefore(/[\w.]+/), new Set(context.state.doc.toString().match(/\w+/g))];
            if (!word || word.text.includes(".")) return null;
            return { from: word.from, options: tables.filter(({ name }) => named.has(name)).flatMap(columnsOf) };
          },
        }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && onText(state.doc.toString())),
      ],
    });
    return () => view.current!.destroy();
  }, []);
  useLayoutEffect(() => {
    const { doc } = view.current!.state;
    if (doc.toString() !== text) view.current!.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
  }, [text]);
  return <div class="editor query" ref={box} />;
}
