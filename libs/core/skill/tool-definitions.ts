import { z } from 'zod';
import type { Escalation } from '#config';
import type { ToolDefinition } from '#prompts';
import type { Operation } from './operation.js';

const GENEROUS_LENGTH = 200;

const definitions = new WeakMap<Operation, ToolDefinition>();

/** An operation as a model is offered it. */
export function toolDefinition(operation: Operation): ToolDefinition {
  let definition = definitions.get(operation);
  if (!definition) {
    const { $schema: _, ...schema } = z.toJSONSchema(operation.input, {
      io: 'input',
      // Rules that no sensible call comes near only cost tokens. They are still checked.
      override: ({ jsonSchema }) => {
        if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
        if (jsonSchema.default === '') delete jsonSchema.default;
        if (jsonSchema.minLength === 1) delete jsonSchema.minLength;
        if ((jsonSchema.maxLength ?? 0) >= GENEROUS_LENGTH) delete jsonSchema.maxLength;
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
        if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      },
    });
    definition = {
      name: operation.name.replaceAll('.', '_'),
      description: operation.description,
      inputSchema: { ...schema, type: 'object' },
    };
    definitions.set(operation, definition);
  }
  return definition;
}

export function escalateTool(rules: Escalation[]): ToolDefinition {
  return {
    name: 'escalate',
    description: `Pass a question to whoever decides it. ${rules.map(({ topic, about }) => `${topic}: ${about}`).join('; ')}`,
    inputSchema: {
      type: 'object',
      properties: { topic: { type: 'string', enum: rules.map(({ topic }) => topic) } },
      required: ['topic'],
    },
  };
}
