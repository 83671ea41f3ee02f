import { Injectable } from '@nestjs/common';
import type { CallToolResult } from '@modelcontextprotocol/server';
import express, { type Request, type Response, type Router } from 'express';
import { Log } from '#config';
import { asJson } from '#db';
import { Refusal } from '#errors';
import { jsonBody } from '#http';
import { type Caller, Invoker, type Operation, replyOf, Skills } from '#skill';
import { GatewayAuth } from './auth.js';

const SERVER = { name: 'zao-fleet', version: '1' };

const failure = (text: string): CallToolResult => ({ isError: true, content: [{ type: 'text', text }] });

/** Serves operations as MCP tools. It keeps no session, so a revoked token fails at its next call, on any replica. */
@Injectable()
export class Mcp {
  constructor(
    private readonly log: Log,
    private readonly skills: Skills,
    private readonly invoker: Invoker,
    private readonly auth: GatewayAuth,
  ) {}

  router(bodyLimit: string): Router {
    return express.Router().all(
      '/',
      async (request, response, next) => {
        response.locals['caller'] = { ...(await this.auth.identify(request)), via: 'mcp' };
        next();
      },
      jsonBody(bodyLimit, { anyType: true }),
      (request, response) => this.serve(request, response, response.locals['caller'] as Caller),
    );
  }

  private async serve(request: Request, response: Response, caller: Caller): Promise<void> {
    const { createMcpHandler, McpServer } = await import('@modelcontextprotocol/server');
    const { toNodeHandler } = await import('@modelcontextprotocol/node');
    const handler = createMcpHandler(() => {
      const server = new McpServer(SERVER);
      for (const { operation } of this.skills.all.filter((hosted) => hosted.operation.mcp)) {
        const { name, description, input, writes } = operation;
        const tool = {
          description,
          inputSchema: input,
          annotations: { readOnlyHint: !writes, destructiveHint: false },
        };
        server.registerTool(name.replace(/^\w+\./, ''), tool, (given) => this.call(operation, given, caller));
      }
      return server;
    });
    await toNodeHandler(handler)(request, response, request.body);
  }

  private async call(operation: Operation, input: unknown, caller: Caller): Promise<CallToolResult> {
    try {
      const result = await this.invoker.invoke(operation, input, caller);
      const reply = replyOf(operation, result, caller);
      return {
        content: [{ type: 'text', text: typeof reply === 'object' ? reply.text : (reply ?? '') }],
        structuredContent: operation.output && asJson(operation.output.parse(result)),
      };
    } catch (error) {
      if (error instanceof Refusal) return failure(error.message);
      this.log.error('MCP call failed', { operation: operation.name, error });
      return failure('Something went wrong. Try again shortly.');
    }
  }
}
