import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { OutputCleaner } from '../../checks/process/output';
import type { ToolUse } from '../../domain/conversation';
import { toolUseOf } from './tool-use';

const MAX_CHARACTERS = 200_000;
/** Codex sends what a command prints in pieces, beside the protocol's own fields. */
const Printed = z.object({ terminal_output_delta: z.object({ data: z.string() }) });

function outputOf({ rawOutput, _meta }: ToolCallUpdate, known: unknown): unknown {
  const more = Printed.safeParse(_meta).data?.terminal_output_delta.data ?? '';
  const printed = ((typeof known === 'string' ? known : '') + more).slice(-MAX_CHARACTERS);
  if (typeof rawOutput === 'string') return rawOutput;
  return printed || (rawOutput ?? known);
}

/** What an agent has said and done in one run. */
export class Transcript {
  /** Its words alone, from which a verdict or a plan is read. */
  said = '';
  /** As the agent reports it, if it does. */
  contextTokens: number | undefined;
  dollars = 0;
  private readonly calls = new Map<string, { call: ToolCallUpdate; use: ToolUse; denial?: string }>();

  /** `onUses` is called when the user would see a difference. */
  constructor(
    private readonly cleaner: OutputCleaner,
    private readonly onUses: (uses: ToolUse[]) => void,
  ) {}

  get uses(): ToolUse[] {
    return [...this.calls.values()].map(({ use }) => use);
  }

  /** Returns the text that this adds for the user. */
  add(update: SessionUpdate): string {
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text')
      return this.append(update.content.text);
    if (update.sessionUpdate === 'usage_update') {
      this.contextTokens = update.used;
      if (update.cost?.currency === 'USD') this.dollars = Math.max(this.dollars, update.cost.amount);
    }
    if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update')
      this.complete(update);
    return update.sessionUpdate === 'tool_call' && /[^\n]$/.test(this.said) ? this.append('\n') : '';
  }

  /** A later mention of a call contains only what has changed. Returns all that is known of it. */
  complete(update: ToolCallUpdate, refusedBecause?: string): { call: ToolCallUpdate; use: ToolUse } {
    const { toolCallId, kind, name, title, locations, content, rawInput, status } = update;
    const { call: known, use: shown, denial = refusedBecause } = this.calls.get(toolCallId) ?? {};
    // Some agents replace an edit's diff with a sentence once it is made.
    const diffs = content?.some(({ type }) => type === 'diff')
      ? []
      : (known?.content ?? []).filter(({ type }) => type === 'diff');
    const call = {
      toolCallId,
      kind: kind ?? known?.kind,
      name: name ?? known?.name,
      title: title ?? known?.title,
      locations: locations ?? known?.locations,
      content: content ? [...diffs, ...content] : known?.content,
      rawInput: rawInput ?? known?.rawInput,
      rawOutput: outputOf(update, known?.rawOutput),
      status: status ?? known?.status,
    };
    const use = toolUseOf(call, this.cleaner);
    if (denial) use.result = { text: `Refused: ${denial}.`, isError: true };
    this.calls.set(toolCallId, { call, use, denial });
    if (JSON.stringify([use.title, use.result]) !== JSON.stringify([shown?.title, shown?.result]))
      this.onUses(this.uses);
    return { call, use };
  }

  private append(text: string): string {
    const wasFull = this.said.length >= MAX_CHARACTERS;
    this.said = (this.said + text).slice(-MAX_CHARACTERS);
    return wasFull ? '' : text;
  }
}
