/** What every editor of the web view has. */
import { LanguageDescription, syntaxHighlighting } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { baseNameOf } from "../parts/words.ts";

const NONCE = document.querySelector<HTMLMetaElement>('meta[name="style-nonce"]')!.content;

export const baseOf = (label: string): Extension => [
  EditorView.cspNonce.of(NONCE),
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  lineNumbers(),
  // Among them are those that turn the direction of text, by which code can be made to read as other code.
  highlightSpecialChars(),
  syntaxHighlighting(classHighlighter),
  search({ top: true }),
  keymap.of(searchKeymap),
];

/** Shows a file, in its colours once its grammar has loaded. */
export function viewerOf(parent: HTMLElement, path: string, text: string, more: Extension): EditorView {
  const fixed = [EditorState.readOnly.of(true), EditorView.editable.of(false), EditorState.lineSeparator.of("\n")];
  const view = new EditorView({ parent, doc: text, extensions: [baseOf(path), fixed, more] });
  void LanguageDescription.matchFilename(languages, baseNameOf(path))
    ?.load()
    .then((grammar) => view.dispatch({ effects: StateEffect.appendConfig.of(grammar) }));
  return view;
}
