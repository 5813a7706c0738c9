// One end of a connection: the twin of Go's wire.Conn, over a chrome.runtime port.
import { CodeCancelled, CodeFailed, CodeOversized, CodeUnknownMethod, type Code, type Message } from "../protocol.ts";

export class Failure extends Error {
  readonly code: Code;
  constructor(code: Code, message: string) {
    super(message);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export interface CallOptions<P = never> {
  signal?: AbortSignal;
  onProgress?: (progress: P) => void;
}

/** Answers a request, or takes a notification. Its options can be passed on to another peer's call. */
export type Handler = (method: string, params: unknown, options: Required<CallOptions<unknown>>) => unknown;

export function unknownMethod(method: string): Failure {
  return new Failure(CodeUnknownMethod, `The extension does not know "${method}". Reload it at chrome://extensions.`);
}

interface Waiter {
  resolve: (result: never) => void;
  reject: (error: Error) => void;
  onProgress?: (progress: never) => void;
}

export class Peer {
  private readonly post: (message: Message) => void;
  private readonly handler: Handler;
  private readonly waiting: Map<number, Waiter> = new Map();
  private readonly running: Map<number, AbortController> = new Map();
  private parts: string[] = [];
  private lastId: number = 0;
  private ended: Failure | undefined;

  constructor(post: (message: Message) => void, handler: Handler) {
    this.post = post;
    this.handler = handler;
  }

  call<R>(method: string, params?: unknown, { signal, onProgress }: CallOptions = {}): Promise<R> {
    const id = ++this.lastId;
    // The call stays open after a cancel, since its reply says how the work ended.
    const cancel = (): void => { this.sendQuietly({ cancel: id }); };
    signal?.addEventListener("abort", cancel);
    return new Promise((resolve: (result: R) => void, reject: (error: Error) => void): void => {
      if (signal?.aborted) throw new Failure(CodeCancelled, "Stopped.");
      this.waiting.set(id, { resolve, reject, onProgress });
      this.send({ id, method, params });
    }).finally((): void => {
      this.waiting.delete(id);
      signal?.removeEventListener("abort", cancel);
    });
  }

  notify(method: string, params: unknown): void {
    this.send({ method, params });
  }

  receive(message: Message): void {
    if (message.part) {
      this.parts.push(message.part);
      if (message.last) this.receive(JSON.parse(this.parts.splice(0).join("")) as Message);
    } else if (message.re) {
      const waiter = this.waiting.get(message.re);
      if (message.progress !== undefined) waiter?.onProgress?.(message.progress as never);
      else if (message.error) waiter?.reject(new Failure(message.error.code, message.error.message));
      else waiter?.resolve(message.result as never);
    } else if (message.cancel) {
      this.running.get(message.cancel)?.abort();
    } else {
      void this.answer(message);
    }
  }

  /** Fails every open call and aborts every running handler. */
  end(reason: Failure): void {
    this.ended = reason;
    for (const waiter of this.waiting.values()) waiter.reject(reason);
    for (const controller of this.running.values()) controller.abort();
  }

  private async answer({ id, method = "", params }: Message): Promise<void> {
    const controller = new AbortController();
    if (id) this.running.set(id, controller);
    try {
      const onProgress = (progress: unknown): void => { this.sendQuietly({ re: id, progress }); };
      const result = await this.handler(method, params, { signal: controller.signal, onProgress });
      if (id) this.send({ re: id, result });
    } catch (error) {
      if (id) this.sendQuietly({ re: id, error: { code: error instanceof Failure ? error.code : CodeFailed, message: messageOf(error) } });
    } finally {
      if (id) this.running.delete(id);
    }
  }

  private send(message: Message): void {
    if (this.ended) throw this.ended;
    try {
      this.post(message);
    } catch (error) {
      const isLarge = messageOf(error).includes("maximum");
      throw isLarge ? new Failure(CodeOversized, "That is over the limit of 64 MiB a message. Send less.") : error;
    }
  }

  private sendQuietly(message: Message): void {
    try {
      this.send(message);
    } catch {
      // The other end is gone, and its disconnection is reported separately.
    }
  }
}
