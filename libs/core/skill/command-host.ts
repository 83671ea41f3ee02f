import { Controller, type Type } from '@nestjs/common';
import { Payload } from '@nestjs/microservices';
import { Consume, type Outcome } from '#bus';
import type { Service } from '#config';
import { type Request, requestsOf } from '#conversations';
import { CommandRunner } from './command-runner.js';

/** A controller that runs the commands of the skills that `host` hosts. */
export function hostsCommands(host: Service): Type {
  @Controller()
  class CommandHost {
    constructor(private readonly commands: CommandRunner) {}

    @Consume(requestsOf(host))
    run(@Payload() request: Request): Promise<Outcome> {
      return this.commands.run(request);
    }
  }
  return CommandHost;
}
