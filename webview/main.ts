import './no-eval';
import '@vscode/codicons/dist/codicon.css';
import './controls/toolkit';
import './styles.css';
import { mount } from 'svelte';
import App from './App.svelte';
import { announceReady } from './host.svelte';

mount(App, { target: document.body });
announceReady();
