// A Web Worker that fetches and unzips the file that it is named after, while Python is compiled.

try {
  const reply = await fetch(self.name);
  if (!reply.ok || !reply.body) throw new Error(reply.statusText);
  const unzipped = reply.body.pipeThrough(new DecompressionStream("gzip"));
  const bytes = await new Response(unzipped).arrayBuffer();
  postMessage(bytes, { transfer: [bytes] });
} catch {
  postMessage(null);
}
close();

export {};
