// The names that the sample project, its agent and the commands that start it agree on.
export const INVITATION = "Ask me if anything is unclear.";

/** Two approvals take this to a merge: a permission and the gate. Programs count on that. */
export const PLAIN_TASK = "Fix slugify: it drops accented letters";

/** For a person, whom the agent also asks a question. */
export const TOUR_TASK = `${PLAIN_TASK}\n\n${INVITATION}`;

export const SOURCE_FILE = "slugify.js";
export const TEST_FILE = "slugify.test.js";
export const BLOG_FILE = "blog.js";
export const LINKS_FILE = "links.test.js";
export const SERVER_FILE = "server.js";
export const SAMPLE_AGENT = "demo";
export const CONFIG_FILE = ".vibe/config.json";
