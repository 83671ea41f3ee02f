import { Injectable } from '@nestjs/common';
import type { ApprovalKind } from './kind.js';

@Injectable()
export class KindRegistry {
  private readonly kinds = new Map<string, ApprovalKind>();

  get all(): ApprovalKind[] {
    return [...this.kinds.values()];
  }

  add(kind: ApprovalKind): void {
    if (this.kinds.has(kind.name)) throw new Error(`Approval kind ${kind.name} is registered twice.`);
    this.kinds.set(kind.name, kind);
  }

  get(name: string): ApprovalKind {
    const kind = this.kinds.get(name);
    if (!kind) throw new Error(`No approval kind is called ${name}.`);
    return kind;
  }
}
