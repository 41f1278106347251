import { extractCode } from "../../languages/extract.ts";
import { FLOWS_KEY, isInTemplates } from "../../languages/facts/keys.ts";
import { PRELUDES, languageOf, languageOfManifest } from "../../languages/registry.ts";
import { createFileLinker } from "../../stages/link/link-file.ts";
import { memorySource } from "../../stages/link/memory-source.ts";
import { LAST_ROUND, inferTypes } from "../../stages/link/rounds.ts";
import { SlotTable } from "../../stages/link/slot-table.ts";

let preludes;

const extractAll = async (entries) =>
  new Map(
    await Promise.all(entries.map(async ([path, text]) => [path, await extractCode(path, text, languageOf(path))])),
  );

/** Parses files that are given as `{path: text}`, and offers their facts as the linker reads them. */
export async function parseFiles(files) {
  preludes ??= await extractAll([...PRELUDES]);
  const code = await extractAll(Object.entries(files).filter(([path]) => languageOf(path)));
  const facts = new Map([...preludes, ...code].map(([path, file]) => [path, file.facts]));
  const source = memorySource(
    facts,
    new Map(Object.entries(files).filter(([path]) => languageOfManifest(path) ?? isInTemplates(path))),
  );
  return { code, source };
}

/** The types that a cold run infers. */
export async function inferAll(source, linker = createFileLinker(source)) {
  const paths = source.publishers(FLOWS_KEY).filter((path) => !PRELUDES.has(path));
  const { slots } = await inferTypes({
    paths,
    outdated: new Set(paths),
    earlierSlots: new Uint8Array(),
    earlierTrace: () => undefined,
    async ask(due, bytes, round) {
      const slotTypes = new SlotTable(bytes).typesIn(round);
      return due.map((path) => {
        const { flows, reads } = linker.flows(path, slotTypes);
        return { path, flows: JSON.stringify(flows), reads };
      });
    },
  });
  return new SlotTable(slots).typesIn(LAST_ROUND);
}

/** The rows that the pipeline would publish for these files. */
export async function linkFiles(files) {
  const { code, source } = await parseFiles(files);
  const linker = createFileLinker(source);
  const slotTypes = await inferAll(source, linker);
  const linked = [...code.keys()].map((path) => linker.link(path, slotTypes));
  return {
    code,
    symbols: [...code.values()].flatMap((file) => file.symbols),
    modules: linked.flatMap((file) => file.modules),
    imports: linked.flatMap((file) => file.imports),
    refs: linked.flatMap((file) => file.refs),
    relations: linked.flatMap((file) => file.relations),
    applicationFiles: linked.flatMap((file) => file.applicationFiles),
    wiring: linked.flatMap((file) => file.wiring),
  };
}
