// The editor harness is TypeScript whose imports have no endings, which Node does not resolve by itself.
import { registerHooks } from 'node:module';

registerHooks({
  resolve: (name, context, next) =>
    next(
      context.parentURL?.endsWith('.ts') && /^\.\.?\/[^.]*$|^(\.\.\/)+[^.]*$/.test(name)
        ? `${name}.ts`
        : name,
      context,
    ),
});
await import('./measure.ts');
