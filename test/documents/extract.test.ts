import { readFileSync } from "node:fs";
import fc from "fast-check";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { extractDocument } from "../../stages/documents/extract.ts";
import { documentFormat } from "../../stages/documents/formats.ts";

const fixture = (name: string) => readFileSync(new URL(`../fixtures/documents/${name}`, import.meta.url));
const read = (path: string, text: string) => extractDocument(path, Buffer.from(text));
const outline = ({ rows }) => rows.sections.map(({ trail, line, end_line }) => `${line}-${end_line} ${trail}`);
const mentions = ({ rows }) => rows.doc_mentions.map(({ text, line }) => `${line} ${text}`);

function edited(name: string, part: string, change: (xml: string) => string) {
  const parts = unzipSync(fixture(name));
  return zipSync({ ...parts, [part]: strToU8(change(strFromU8(parts[part]))) }, { level: 1 });
}

test("build inputs and Office's lock files are not documents", () => {
  const paths = ["A.MD", "README", "a/notes.txt", "dev-requirements.txt", "CMakeLists.txt", "~$plan.docx", "a.py"];
  expect(paths.map(documentFormat)).toEqual(["markdown", "text", "text", ...Array(4)]);
});

describe("text formats keep their own lines", () => {
  const markdown = [
    "---",
    "title: The ledger",
    "---",
    "[![CI](https://example.com/ci.svg)](https://example.com)",
    "",
    "Records **payments**, see [the notes](notes.md#top).",
    "# Posting",
    "```sh",
    "# not a heading `not_a_mention`",
    "```",
    "First line,",
    "then `Ledger.post(entry)`.",
    "",
    "退款",
    "----",
    "- **Refund**: a payment in reverse.",
  ].join("\n");

  test("Markdown", async () => {
    const document = await read("a.md", markdown);
    expect(document.rows.documents[0]).toMatchObject({
      title: "The ledger",
      summary: "Records payments, see the notes.",
    });
    expect(outline(document)).toEqual(["1-6 The ledger", "7-13 Posting", "14-16 Posting > 退款"]);
    expect(mentions(document)).toEqual(["6 notes.md", "12 Ledger.post()"]);
    expect(document.rows.concepts[0]).toMatchObject({ name: "Refund", definition: "a payment in reverse.", line: 16 });
  });

  test.each([
    "![logo][banner]",
    "> [!WARNING]\n>\n> This project is archived.",
    "![CI](ci.svg)\n[![Chat](chat.svg)](https://example.com/chat)",
    "English | [Español](README.es.md) | [日本語](README.ja.md) | [Deutsch](README.de.md)",
  ])("the summary passes over %s", async (opening) => {
    const { rows } = await read("README.md", `${opening}\n\nKeeps the books, a || b.\n`);
    expect(rows.documents[0].summary).toBe("Keeps the books, a || b.");
  });

  test("as Windows saves it", async () => {
    const saved = Buffer.from(`\ufeff${markdown.replaceAll("\n", "\r\n")}`, "utf16le");
    expect(await extractDocument("a.md", saved)).toEqual(await read("a.md", markdown));
  });

  test("reStructuredText", async () => {
    const document = await read(
      "a.rst",
      [
        "======",
        "Ledger",
        "======",
        ".. currentmodule:: books",
        "",
        "Use :meth:`posting <Ledger.post>` and ``read_all``, not :func:`!gone`::",
        "",
        "    Literal ``in_code``",
        "    -------",
        "",
        "API",
        "---",
        ".. autoclass:: Ledger",
        "   :members:",
        "",
        ".. a comment",
        "   on ``in_comment``",
      ].join("\n"),
    );
    expect(outline(document)).toEqual(["1-10 Ledger", "11-17 Ledger > API"]);
    expect(mentions(document)).toEqual(["6 Ledger.post", "6 read_all", "13 Ledger"]);
    expect(document.rows.doc_mentions[2]).toMatchObject({ role: "class", scope: "books" });
  });

  test("AsciiDoc, whose includes are not followed", async () => {
    const other = new URL("../../LICENSE", import.meta.url).pathname;
    const text = `= Ledger\n\nSee \`read_all\`.\n\n----\n== Listing\n----\n\n== Posting\n\ninclude::${other}[]\n`;
    const document = await read("a.adoc", text);
    expect(outline(document)).toEqual(["1-8 Ledger", "9-11 Ledger > Posting"]);
    expect(mentions(document)).toContain("3 read_all");
    expect(JSON.stringify(document)).not.toContain("MIT");
  });

  test("a section keeps its id when lines move", async () => {
    const ids = async (text: string) => (await read("a.md", text)).rows.sections.map(({ id }) => id);
    const before = await ids("# A\n## B\n## B\n");
    expect(new Set(before).size).toBe(3);
    expect(await ids("# A\nmore\n\n## B\n\n## B\n")).toEqual(before);
  });

  test("sections tile any text", () => {
    const line = fc.constantFrom(
      "# A",
      "== B",
      "B",
      "===",
      "---",
      "```",
      "",
      "  x::",
      ".. note::",
      "- `a.b`",
      "<h2>C</h2>",
    );
    const property = fc.asyncProperty(
      fc.constantFrom("md", "rst", "txt"),
      fc.array(line, { size: "medium" }),
      async (format, lines) => {
        const { status, rows, lines: count } = await read(`a.${format}`, lines.join("\n"));
        expect(status).toBe("clean");
        rows.sections.forEach((section, at) => {
          expect(section.end_line).toBeGreaterThanOrEqual(section.line);
          expect(section.end_line).toBe((rows.sections[at + 1]?.line ?? count + 1) - 1);
        });
      },
    );
    return fc.assert(property, { seed: 5, numRuns: 300 });
  });
});

describe("other formats become Markdown", () => {
  test.each(["guide.docx", "guide.pdf"])("%s", async (name) => {
    const document = await extractDocument(name, fixture(name));
    expect(document.rows.sections.map(({ trail, summary }) => [trail, summary])).toEqual([
      ["Ledger guide", "The ledger records every payment once."],
      ["Ledger guide > Posting", "Call Ledger.post to add an entry, and read_entries() to list them."],
      ["Ledger guide > 退款流程", "退款需要经理批准。"],
    ]);
    expect(mentions(document)).toEqual(["7 Ledger.post", "7 read_entries()"]);
    expect(document.text).toMatch(/^- +Amounts are in cents\.$/m);
  });

  test("slides come in the order of the show, with notes and tables", async () => {
    const swapped = edited("slides.pptx", "ppt/presentation.xml", (xml) =>
      xml.replace(/(<p:sldId .*?>)(<p:sldId .*?>)/, "$2$1"),
    );
    expect((await extractDocument("a.pptx", swapped)).text).toBe(
      "# Limits\n\n| Account | Limit |\n| --- | --- |\n| cash | 500 |\n\n# Ledger review\n\n" +
        "Payments & refunds go through Ledger.post\n\n退款需要经理批准。\n\nMention the audit.\n",
    );
  });

  test("sheets give values and dates", async () => {
    const document = await extractDocument("a.xlsx", fixture("limits.xlsx"));
    expect(outline(document)).toEqual(["1-6 Accounts", "7-11 退款"]);
    expect(document.text).toContain("| cash | 500 | 2024-02-01 |");
    expect(document.rows.documents[0].summary).toBe("Account, Limit, Since; cash, 500, 2024-02-01;");
  });

  const NAMESPACE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  function workbook(cells: string, { formats = "", style = 0, settings = "", state = "veryHidden" }) {
    const relation = (id, type, target) => `<Relationship Id="${id}" Type="${NAMESPACE}/${type}" Target="${target}"/>`;
    const sheet = (row) => `<worksheet><sheetData><row r="1">${row}</row></sheetData></worksheet>`;
    const parts = {
      "xl/workbook.xml": `<workbook xmlns:r="${NAMESPACE}"><workbookPr ${settings}/><sheets><sheet name="Pay" sheetId="2" state="${state}" r:id="b"/><sheet name="S" sheetId="1" r:id="a"/></sheets></workbook>`,
      "xl/_rels/workbook.xml.rels": `<Relationships>${relation("a", "worksheet", "worksheets/a.xml")}${relation("b", "worksheet", "/xl/worksheets/b.xml")}${relation("c", "styles", "styles.xml")}</Relationships>`,
      "xl/styles.xml": `<styleSheet><numFmts>${formats}</numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="${style}"/></cellXfs></styleSheet>`,
      "xl/worksheets/a.xml": sheet(cells),
      "xl/worksheets/b.xml": sheet('<c r="A1"><v>90000</v></c>'),
    };
    return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
  }

  test.each([
    [20, 0.375, "9:00"],
    [18, 0.75, "6:00 PM"],
    [46, 1.5, "36:00:00"],
    [47, 0.0010474537, "01:30.5"],
    ["[mm]:ss", 0.0625, "90:00"],
    ["[h]&quot; h&quot;", 400, "9600 h"],
    ["hh:mm;@", 45323.5, "12:00"],
    [22, 45323.3541666666, "2024-02-01T08:30:00"],
    ["mmm yy", 45323, "2024-02-01"],
    ["0.0&quot; hours&quot;", 1.5, "1.5"],
  ])("in the format %s, %d reads %s", async (code, value, shown) => {
    const own = { style: 164, formats: `<numFmt numFmtId="164" formatCode="${code}"/>` };
    const cells = `<c r="A1" s="1"/><c r="B1" s="1" t="n"><f>X</f><v>${value}</v></c><c r="C1" s="1" t="str"><v>7</v></c>`;
    const { text } = await extractDocument("a.xlsx", workbook(cells, typeof code === "number" ? { style: code } : own));
    expect(text).toBe(`# S\n\n|  | ${shown} | 7 |\n| --- | --- | --- |\n`);
  });

  test("dates may count from 1904", async () => {
    const bytes = workbook('<c r="A1" s="1"><v>43861</v></c>', { style: 14, settings: 'date1904="true"' });
    expect((await extractDocument("a.xlsx", bytes)).text).toContain("| 2024-02-01 |");
  });

  test("hidden sheets, slides, shapes and text are left out", async () => {
    const textOf = async (name, bytes) => (await extractDocument(name, bytes)).text;
    const sheets = (state) => textOf("a.xlsx", workbook('<c r="A1"><v>1</v></c>', { state }));
    expect(await sheets("visible")).toContain("# Pay\n\n| 90000 |");
    for (const state of ["hidden", "veryHidden"]) expect(await sheets(state)).toBe("# S\n\n| 1 |\n| --- |\n");

    const slides = (change) => textOf("a.pptx", edited("slides.pptx", "ppt/slides/slide1.xml", change));
    expect(await slides((xml) => xml.replace("<p:sld ", '<p:sld show="0" '))).toMatch(/^# Limits[^#]*500 \|\n$/);
    expect(await slides((xml) => xml.replace(/(.*)<p:cNvPr /s, '$1<p:cNvPr hidden="1" '))).toMatch(
      /^# Ledger review\n\nMention the audit/,
    );

    const parts = unzipSync(fixture("guide.docx"));
    const run = (format, text) => `<w:r><w:rPr>${format}</w:rPr><w:t>${text}</w:t></w:r>`;
    const body = `<w:p>${run("<w:vanish/>", "a")}${run('<w:rStyle w:val="H"/>', "b")}${run("", "Kept")}</w:p>
      <w:p><w:pPr><w:pStyle w:val="H"/></w:pPr>${run("", "c")}${run('<w:vanish w:val="0"/>', "Shown")}</w:p>`;
    const insert = (name, after, xml) => (parts[name] = strToU8(strFromU8(parts[name]).replace(after, `$&${xml}`)));
    insert("word/document.xml", "<w:body>", body);
    insert("word/styles.xml", "</w:style>", '<w:style w:styleId="H"><w:rPr><w:vanish/></w:rPr></w:style>');
    expect(await textOf("a.docx", zipSync(parts))).toMatch(/^Kept\n\nShown\n\n# Ledger guide/);
  });

  test("HTML loses its scripts, and its text stays text", async () => {
    const html =
      "<title>A &amp; B</title><script>hidden()</script><p># one</p><pre># two</pre>" +
      "<table><thead><tr><th>x</th></tr></thead><tbody><tr><td><code>a_b</code>|c</td></tr></tbody></table>";
    const document = await read("a.html", html);
    expect(document.text).toBe("# A & B\n\n\\# one\n\n```\n# two\n```\n\n| x |\n| --- |\n| `a_b`\\|c |\n");
    expect(outline(document)).toEqual(["1-11 A & B"]);
  });

  test("HTML keeps the columns of merged cells, and the lines of code", async () => {
    const table = "<table><tr><th rowspan=2>a</th><th>b</th></tr><tr><td><p>c</p><p>d</p></td></tr></table>";
    expect((await read("a.html", `${table}<pre>one<br>two</pre>`)).text).toBe(
      "| a | b |\n| --- | --- |\n|  | c d |\n\n```\none\ntwo\n```\n",
    );
  });
});

describe("a file that cannot be read keeps its metadata and says why", () => {
  const compound = Buffer.concat([Buffer.from("d0cf11e0", "hex"), Buffer.from("EncryptedPackage", "utf16le")]);
  const farCell = '<row r="99999"><c r="XFD99999"><v>1</v></c></row></sheetData>';
  test.each([
    ["a.pdf", "skipped", "encrypted", () => fixture("encrypted.pdf")],
    ["a.pdf", "skipped", "scanned", () => fixture("scanned.pdf")],
    ["a.pdf", "failed", "not readable as pdf", () => fixture("guide.pdf").subarray(0, 3000)],
    ["a.docx", "failed", "not readable as docx", () => fixture("guide.docx").subarray(0, 3000)],
    ["a.docx", "skipped", "encrypted", () => compound],
    [
      "a.docx",
      "skipped",
      "expands to over 32 MiB",
      () => edited("guide.docx", "word/document.xml", (xml) => xml.padEnd(34e6)),
    ],
    [
      "a.xlsx",
      "skipped",
      "spans over",
      () => edited("limits.xlsx", "xl/worksheets/sheet1.xml", (xml) => xml.replace("</sheetData>", farCell)),
    ],
    ["a.md", "skipped", "larger than 16 MiB", () => Buffer.alloc(2 ** 24 + 1, "a")],
  ])("%s is %s: %s", async (path, status, reason, bytes) => {
    expect(await extractDocument(path, bytes())).toMatchObject({
      status,
      detail: expect.stringContaining(reason),
      text: null,
      rows: { documents: [{ path, title: path, text_bytes: null }], sections: [] },
    });
  });

  test("past the limit of sections, the last holds the rest", async () => {
    const { status, rows } = await read("a.md", Array.from({ length: 2100 }, (_, n) => `# Part ${n}\n`).join(""));
    expect([status, rows.sections.length, rows.sections.at(-1).end_line]).toEqual(["recovered", 2000, 2100]);
    expect(rows.concepts).toHaveLength(200);
  });
});
