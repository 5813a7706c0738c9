// Files on their way between the user and the host.

export function base64Of(content: Blob): Promise<string> {
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  const reader = new FileReader();
  reader.onload = (): void => { resolve((reader.result as string).split(";base64,")[1] ?? ""); };
  reader.onerror = (): void => { reject(new Error("It is a folder, or it cannot be opened.")); };
  reader.readAsDataURL(content);
  return promise;
}

/** Cut a little above the host's limits on playbooks and tables, so that it is the host that names them. */
export function base64OfSmall(file: Blob): Promise<string> {
  return base64Of(file.slice(0, 17 << 20));
}

export function offerFile(name: string, ...content: BlobPart[]): void {
  const href = URL.createObjectURL(new Blob(content, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout((): void => { URL.revokeObjectURL(href); }, 60_000);
}
