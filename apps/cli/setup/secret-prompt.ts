import { createInterface } from 'node:readline';

/** Reads one answer a line, from a terminal or a pipe, and shows none of them. */
export class SecretPrompt {
  readonly isTerminal = process.stdin.isTTY === true;
  /** With no output stream, line editing still works but nothing is echoed. */
  private readonly reader = createInterface({ input: process.stdin, terminal: this.isTerminal, historySize: 0 });
  private readonly lines = this.reader[Symbol.asyncIterator]();

  constructor() {
    this.reader.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  }

  /** Empty once the input has ended. */
  async ask(question: string): Promise<string> {
    process.stdout.write(question);
    const { value } = (await this.lines.next()) as { value?: string };
    process.stdout.write('\n');
    return value?.trim() ?? '';
  }

  close(): void {
    this.reader.close();
  }
}
