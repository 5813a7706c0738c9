// Files on their way between the user and the host.

/** Above the host's limits, so that it is the host that names them. */
const maxBytes: number = 17 << 20;

export function base64Of(content: Blob): Promise<string> {
  return new Promise((resolve: (text: string) => void, reject: (error: unknown) => void): void => {
    const reader = new FileReader();
    reader.onload = (): void => { resolve((reader.result as string).split(",")[1] ?? ""); };
    reader.onerror = (): void => { reject(reader.error); };
    reader.readAsDataURL(content.slice(0, maxBytes));
  });
}

export function offerFile(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
