import { unzipSync, zipSync, type Unzipped } from "fflate";
import { asBuffer } from "../../../project/decode.ts";
import { ENCRYPTED, Unreadable } from "./unreadable.ts";

const MOST_EXPANDED_MIB = 32;
const MOST_PARTS = 10_000;

/** Office keeps an encrypted document, as it kept those of before 2007, in a compound file instead of a ZIP archive. */
function refuseCompoundFile(bytes: Uint8Array): void {
  const buffer = asBuffer(bytes);
  if (buffer.toString("hex", 0, 4) !== "d0cf11e0") return;
  const isEncrypted = buffer.includes("EncryptedPackage", 0, "utf16le");
  throw new Unreadable(isEncrypted ? ENCRYPTED : "in the format of Office 97-2003; save it in the current format");
}

/** The XML parts of an Office document. No part grows beyond the size that it declares. */
export function xmlParts(bytes: Uint8Array): Unzipped {
  refuseCompoundFile(bytes);
  let parts = 0;
  let expanded = 0;
  return unzipSync(bytes, {
    filter: ({ name, size, originalSize }) => {
      const isXml = /\.(xml|rels)$/i.test(name);
      if (isXml) expanded += Math.max(size, originalSize);
      if (++parts > MOST_PARTS || expanded > MOST_EXPANDED_MIB * 2 ** 20) {
        throw new Unreadable(`expands to over ${MOST_EXPANDED_MIB} MiB or ${MOST_PARTS} parts; split it to index it`);
      }
      return isXml;
    },
  });
}

/** Packs the parts again, uncompressed, for a library that would expand the original without a limit. */
export const repack = (parts: Unzipped): Buffer => Buffer.from(zipSync(parts, { level: 0 }));
