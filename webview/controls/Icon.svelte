<script lang="ts" module>
  export interface Mark {
    name: string;
    tone?: 'good' | 'warning' | 'bad' | 'accent' | 'muted';
  }
</script>

<script lang="ts">
  let { name, tone }: Mark = $props();
</script>

<span
  class={['codicon', `codicon-${name}`, name === 'loading' && 'codicon-modifier-spin']}
  style:color={tone && `var(--${tone})`}
  aria-hidden="true"
></span>

<style>
  span {
    flex: none;
  }
</style>
