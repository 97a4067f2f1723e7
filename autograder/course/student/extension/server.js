// The student's files on their own computer, where server.py looks after them.

import { lessonAt } from "./stamps.js";

export class Server {
  isSite = false;

  constructor(connection) {
    this.connection = connection;
  }

  // Carries out a request of requests.py.
  async ask(request) {
    const settings = this.connection.makeSettings();
    const post = { method: "POST", body: JSON.stringify(request) };
    const response = await this.connection.makeRequest(`${settings.baseUrl}mytorch-course`, post, settings);
    if (!response.ok) throw await this.connection.ResponseError.create(response);
    return response.json();
  }

  merge(path) {
    return this.ask({ do: "merge", lesson: lessonAt(path).lesson });
  }
}
