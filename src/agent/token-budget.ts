import type { Image, Message } from '../domain/conversation';
import type { Profile } from '../domain/model';
import { estimateMessages, estimateTokens } from '../models/budget';
import type { ToolDescription } from '../models/chat';
import aboutTools from './system-tools.md';
import system from './system.md';

const SAFETY_TOKENS = 64;
/** What a provider writes around the tools. */
const TOOL_PREAMBLE_TOKENS = 120;
const TOKENS_PER_IMAGE = 1600;
/** With tools, the model fetches what the first prompt leaves out. */
const LONGEST_FIRST_PROMPT = 8000;
const TOKENS_PER_LINE = 20;
const LONGEST_RESULT = 6000;

/** How a model's window is shared out in one conversation. All numbers are tokens. */
export interface TokenBudget {
  system: Message;
  images: Image[];
  /** For all messages but the system's. */
  total: number;
  firstPrompt: number;
  /** The window would fit a longer one. */
  isKeptShort: boolean;
  /** For one tool result, and for all those of one reply. */
  result: number;
  results: number;
}

export function tokenBudgetFor(
  profile: Profile,
  tools: ToolDescription[],
  offered: Image[] = [],
): TokenBudget {
  const hasTools = tools.length > 0;
  const message: Message = {
    role: 'system',
    text: hasTools ? `${system.trim()} ${aboutTools.trim()}` : system.trim(),
  };
  const forTools = hasTools ? TOOL_PREAMBLE_TOKENS + estimateTokens(JSON.stringify(tools)) : 0;
  const fixed = SAFETY_TOKENS + forTools + estimateMessages([message, { role: 'user', text: '' }]);
  const free = profile.window - profile.replyTokens - fixed;
  const images = profile.images ? offered.slice(0, Math.floor((free * 0.4) / TOKENS_PER_IMAGE)) : [];
  const total = free - images.length * TOKENS_PER_IMAGE;
  const longest = Math.max(LONGEST_FIRST_PROMPT, profile.contextLines * TOKENS_PER_LINE);
  return {
    system: message,
    images,
    total,
    firstPrompt: hasTools ? Math.min(longest, Math.floor(total * 0.6)) : total,
    isKeptShort: hasTools && longest < total * 0.6,
    result: Math.min(LONGEST_RESULT, Math.floor(total * 0.28)),
    results: Math.min(4 * LONGEST_RESULT, Math.floor(total * 0.32)),
  };
}
