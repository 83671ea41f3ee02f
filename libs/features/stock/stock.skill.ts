import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { type BotConfig, field, Settings } from '#config';
import { fieldsInput, parseFields, Records, showChange } from '#records';
import { type Caller, chatOf, defineOperation, type Operation, type PromptContext, type Skill } from '#skill';
import { Clock } from '#time';
import { budgetIn } from './budget.js';
import { CONTACTS } from './contacts.js';
import { countdown } from './countdown.js';
import { withAmount } from './typed-lines.js';

const Options = z.strictObject({
  event: z.string().min(1).default('The event'),
  date: field.day.optional(),
});

/** What running a festival takes besides a task board: a budget, contacts and a countdown. */
@Injectable()
export class StockSkill implements Skill {
  readonly name = 'stock';
  readonly host = 'responder';
  readonly options = Options;
  readonly operations: Operation[];
  private readonly budget: ReturnType<typeof budgetIn>;

  constructor(
    private readonly settings: Settings,
    private readonly records: Records,
    private readonly clock: Clock,
  ) {
    this.budget = budgetIn(settings.values.FLEET_CURRENCY);
    this.operations = [
      defineOperation({
        name: 'stock.countdown',
        description: 'Count the days to the event',
        input: z.object({}),
        access: {},
        command: { name: 'countdown' },
        run: (_, caller) => Promise.resolve(this.countdown(chatOf(caller).bot)),
      }),
      this.shortcut('pledge', 'pledge', 'Record money that was promised to us'),
      this.shortcut('commit', 'commitment', 'Record money that we have agreed to spend'),
      ...records.declare(this.budget, { interpret: async (input, _, isNew) => (isNew ? withAmount(input) : input) }),
      ...records.declare(CONTACTS),
    ];
  }

  context(caller: Caller): Promise<PromptContext> {
    const { bot, chat } = chatOf(caller);
    const isTeam = chat.kind === 'group' ? chat.team : caller.roles.has('owner');
    const privacy = isTeam ? '' : ' Budget figures and contact details are given only in the team group.';
    return Promise.resolve({ text: this.countdown(bot) + privacy, evidence: true });
  }

  private countdown(bot: BotConfig): string {
    const { event, date } = bot.options(this.name, Options);
    return date ? countdown(event, date, this.clock.today(this.settings.zone)) : `${event} has no date yet.`;
  }

  private shortcut(word: string, kind: 'pledge' | 'commitment', description: string): Operation {
    const parse = (args: string) => parseFields(this.budget, args, ['name', 'amount']);
    return defineOperation({
      name: `stock.${word}`,
      description,
      input: fieldsInput(this.budget).omit({ kind: true }),
      access: { role: 'editor', chat: 'team' },
      source: 'trusted',
      writes: true,
      command: { name: word, usage: '<name> <amount>', parse },
      run: async (input, caller) => {
        const budget = this.records.in(caller, this.budget);
        return showChange(budget, 'Added', await budget.add({ ...(await withAmount(input)), kind })).text;
      },
    });
  }
}
