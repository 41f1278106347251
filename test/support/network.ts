// Node takes longer to read extra certificates than to start, and the tests start it hundreds of times.

/** This process has read them already. Those that it starts go without. */
export function withholdCertificates(): void {
  process.env.WITHHELD_CA_CERTS ??= process.env.NODE_EXTRA_CA_CERTS ?? "";
  delete process.env.NODE_EXTRA_CA_CERTS;
}

/** Until this test file ends, the processes that it starts can download. */
export function trustNetwork(): void {
  process.env.NODE_EXTRA_CA_CERTS = process.env.WITHHELD_CA_CERTS;
}
