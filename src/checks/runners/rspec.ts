import { readLines, writeReporter } from './lines';
import { without, type TestRunner } from './reader';

/** A listener leaves the project's own formatter in place. */
const LISTENER = String.raw`
require 'json'

class FixwrightListener
  def initialize
    @report = File.open(File.join(__dir__, 'report.jsonl'), 'a')
    @report.sync = true
  end

  def example_finished(notification)
    example = notification.example
    error = example.exception
    status = { passed: 'passed', failed: 'failed' }.fetch(example.execution_result.status, 'skipped')
    kind = error.class.name.to_s.start_with?('RSpec::') ? 'AssertionError' : error.class.name
    frames = error && error.backtrace.to_a.grep_v(%r{/gems/|/rubygems|/rspec}).first(20)
    # An example with no description is named after its line, which moves.
    name = example.full_description.sub(/example at \S+:\d+$/, 'example')
    line = { path: example.metadata[:rerun_file_path], name: name, status: status }
    line[:message] = [kind.to_s + ': ' + error.message.scrub, *frames].join("\n") if error
    @report.puts(JSON.generate(line))
  end
end

RSpec.configure do |config|
  config.before(:suite) { config.reporter.register_listener(FixwrightListener.new, :example_finished) }
end
`;

export const rspec: TestRunner = {
  language: 'ruby',
  stopsAtALoadError: true,
  async command(invocation) {
    const { suite, files, targets, dry } = invocation;
    return [
      ...without(suite.words, /^--fail-fast(=.*)?$/),
      ...['--require', await writeReporter(invocation, 'reporter.rb', LISTENER), '--no-fail-fast'],
      ...(dry ? ['--dry-run'] : []),
      ...(files ?? targets),
    ];
  },
  read: readLines,
};
