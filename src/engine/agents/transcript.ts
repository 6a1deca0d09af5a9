import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';

const MOST_CHARACTERS = 200_000;

/** What an agent has said and done in one run. */
export class Transcript {
  /** Its words alone, from which a verdict or a plan is read. */
  said = '';
  /** Its words with a line for each tool call, as the user sees them. */
  shown = '';
  /** By its own account, if it gives one. */
  contextTokens: number | undefined;
  dollars = 0;
  private readonly calls = new Map<string, ToolCallUpdate>();

  /** Returns the text that this adds for the user. */
  add(update: SessionUpdate): string {
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text')
      return this.append(update.content.text, update.content.text);
    if (update.sessionUpdate === 'usage_update') {
      this.contextTokens = update.used;
      if (update.cost?.currency === 'USD') this.dollars = Math.max(this.dollars, update.cost.amount);
    }
    if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update')
      this.complete(update);
    return update.sessionUpdate === 'tool_call' ? this.append('\n', `\n› ${update.title}\n`) : '';
  }

  /** A later mention of a call holds only what has changed. Returns all that is known of it. */
  complete({ toolCallId, kind, name, title, locations, content, rawInput }: ToolCallUpdate): ToolCallUpdate {
    const known = this.calls.get(toolCallId);
    const call = {
      toolCallId,
      kind: kind ?? known?.kind,
      name: name ?? known?.name,
      title: title ?? known?.title,
      locations: locations ?? known?.locations,
      content: content ?? known?.content,
      rawInput: rawInput ?? known?.rawInput,
    };
    this.calls.set(toolCallId, call);
    return call;
  }

  private append(said: string, shown: string): string {
    const wasFull = this.shown.length >= MOST_CHARACTERS;
    this.said = (this.said + said).slice(-MOST_CHARACTERS);
    this.shown = (this.shown + shown).slice(-MOST_CHARACTERS);
    return wasFull ? '' : shown;
  }
}
