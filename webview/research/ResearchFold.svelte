<script lang="ts">
  import { outcomeOfSearch, SOURCE_NAMES, type Research } from '../../src/domain/research';
  import { counted } from '../../src/domain/text';
  import Icon from '../controls/Icon.svelte';
  import { facts } from '../format';
  import Fold from '../parts/Fold.svelte';
  import Section from '../parts/Section.svelte';
  import TextBlock from '../parts/TextBlock.svelte';
  import SourceLink from './SourceLink.svelte';

  let { research }: { research: Research } = $props();

  const { reasons, web, searches, findings } = $derived(research);
  const failed = $derived(searches.filter(({ problem }) => problem).length);
  const gist = $derived(
    facts(
      counted(findings.length, 'finding'),
      failed > 0 && `${counted(failed, 'source')} failed`,
      !web && 'on disk only',
    ),
  );
</script>

<Fold title="Research" {gist}>
  <p class="prose">{reasons.join(' ')}</p>
  {#if !web}<p class="muted">
      Only installed packages were read. To search online too, turn on the setting Research: Web.
    </p>{/if}
  <Section title="Queries">
    <ul class="stack tight" aria-label="Queries">
      {#each searches as search, index (index)}
        <li class="marked">
          <Icon name={search.problem ? 'warning' : 'search'} tone={search.problem ? 'warning' : 'muted'} />
          <div class="grow">
            <p class="code">{search.query}</p>
            <p class="muted small">{facts(SOURCE_NAMES[search.source], outcomeOfSearch(search))}</p>
          </div>
        </li>
      {/each}
    </ul>
  </Section>
  {#if findings.length > 0}
    <Section title="Findings">
      <ol class="stack" aria-label="Findings">
        {#each findings as { title, url, text }, index (index)}
          <li class="stack tight">
            <SourceLink number={index + 1} {title} {url} />
            <TextBlock label="Finding {index + 1}" {text} />
          </li>
        {/each}
      </ol>
    </Section>
  {/if}
</Fold>
