import * as vscode from 'vscode';
import { z } from 'zod';
import { badInput } from '../../domain/problem';
import type { ProxySettings } from '../../models/http';

const Address = z.string().trim().catch('');
const Hosts = z.array(z.string()).catch([]);

/** The editor's `http.proxy` and `http.noProxy`. It applies them itself only to its own `fetch`. */
export function editorProxy(): ProxySettings {
  const settings = vscode.workspace.getConfiguration('http');
  if (settings.get('proxySupport') === 'off') return {};
  const address = Address.parse(settings.get('proxy'));
  const url = !address || address.includes('://') ? address : `http://${address}`;
  if (url && !URL.canParse(url)) throw badInput('The setting "http.proxy" is not a URL. Correct it.');
  return { url: url || undefined, exceptions: Hosts.parse(settings.get('noProxy')).join(',') || undefined };
}
