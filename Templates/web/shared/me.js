// Who has signed in.
import { api } from './api.js';

/** @returns {Promise<Api.Person>} */
export const loadMe = () => api('GET /v1/people/me');
