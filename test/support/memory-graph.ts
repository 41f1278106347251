import { extractCode } from "../../languages/extract.ts";
import { FLOWS_KEY, isInTemplates } from "../../languages/facts/keys.ts";
import { PRELUDES, languageOf, languageOfManifest } from "../../languages/registry.ts";
import { createFileLinker } from "../../stages/link/link-file.ts";
import { inferInMemory, memorySource } from "../../stages/link/memory-source.ts";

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
export const inferAll = (source, linker = createFileLinker(source)) =>
  inferInMemory(
    linker,
    source.publishers(FLOWS_KEY).filter((path) => !PRELUDES.has(path)),
  );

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
