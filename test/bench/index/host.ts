export { Codebase } from '../../../src/codebase/codebase';
export { Settings } from '../../../src/domain/settings';
export { Models } from '../../../src/models/models';
export { sharedHome } from '../../support/tools';
