// Made from the OpenAPI document by `npm run generate`.

export interface paths {
  '/api/openapi.json': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Describe this API */
    get: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        /** @description Default Response */
        200: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/webhooks/github': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Take a signed delivery from GitHub */
    post: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        /** @description Default Response */
        200: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/healthz': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Is the process alive? */
    get: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        /** @description Default Response */
        200: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/readyz': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Can it take writes and serve reads? */
    get: {
      parameters: {
        query?: never;
        header?: never;
        path?: never;
        cookie?: never;
      };
      requestBody?: never;
      responses: {
        /** @description Default Response */
        200: {
          headers: {
            [name: string]: unknown;
          };
          content?: never;
        };
      };
    };
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List projects */
    get: operations['listProjects'];
    put?: never;
    /** Start a project from an idea or a repo, or find or start the one for a plan file */
    post: operations['startProject'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Read a project
     * @description Open to an agent's token, within its own project.
     */
    get: operations['getProject'];
    put?: never;
    post?: never;
    /** Delete all that Bloom recorded of a project */
    delete: operations['deleteProject'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/archive': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Pause a project and put it away */
    post: operations['archive'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/revert': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Say whether the project can be reverted now */
    get: operations['getRevert'];
    put?: never;
    /** Take all that a project has landed out again, its documents too */
    post: operations['revertProject'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/settings': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read the settings, repos and guidance */
    get: operations['getSettings'];
    /** Replace the settings, repos and guidance */
    put: operations['configure'];
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    /** Change some settings, and keep the rest */
    patch: operations['changeSettings'];
    trace?: never;
  };
  '/api/projects/{id}/settings/set': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Change one setting, written as in a config file */
    post: operations['setSetting'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/settings/apply': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Take up what has changed in its config files */
    post: operations['applySettings'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/github': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Connect a repo to GitHub, or read its rules again */
    post: operations['connectGitHub'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/plan': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Apply the edits of a plan file */
    post: operations['editPlan'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/pause': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** End running work and start no more */
    post: operations['pause'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/resume': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Carry on after a pause */
    post: operations['resume'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/budget': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Set the budgets */
    post: operations['setBudget'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/cost': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read what was spent */
    get: operations['getCost'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workflow': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read the lifecycle run */
    get: operations['getWorkflow'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/heartbeat': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Read the last and the next check
     * @description Open to an agent's token, within its own project.
     */
    get: operations['getHeartbeat'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/prds': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List every revision of the PRD */
    get: operations['listPrds'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/decisions': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List decision records */
    get: operations['listDecisions'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/decisions/{decision}/status': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Accept a proposed record, or deprecate an accepted one */
    post: operations['moveDecision'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/graph': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read the graph, with coverage */
    get: operations['getGraph'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/landings': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the commits that tasks landed, each with its reasons */
    get: operations['listLandings'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/why': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Explain a line or a file */
    get: operations['why'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/messages': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the conversation */
    get: operations['listMessages'];
    put?: never;
    /** Talk to the Product Owner */
    post: operations['say'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/transcript': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Stream what the Product Owner read */
    get: operations['streamProductOwner'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/drafts': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Have the Product Owner draft a plan file */
    post: operations['requestDraft'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/drafts/{draft}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read a draft */
    get: operations['getDraft'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/tasks': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List tasks, in the order of the plan
     * @description Open to an agent's token, within its own project.
     */
    get: operations['listTasks'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/tasks/{task}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Read a task
     * @description Open to an agent's token, within its own project.
     */
    get: operations['getTask'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/tasks/{task}/assign': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Assign a task */
    post: operations['assignTask'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/tasks/{task}/done': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Hand work in
     * @description Open to an agent's token, within its own project.
     */
    post: operations['finishTask'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/tasks/{task}/block': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Block a task
     * @description Open to an agent's token, within its own project.
     */
    post: operations['blockTask'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/tasks/{task}/notes': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Add a note
     * @description Open to an agent's token, within its own project.
     */
    post: operations['addNote'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/tasks/{task}/review': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Send a task's work back to its agent, with what to change */
    post: operations['sendReview'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/tasks/{task}/reset': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Queue a task again, keeping its branch */
    post: operations['resetTask'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/tasks/{task}/cancel': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Cancel a task, keeping its branch */
    post: operations['cancelTask'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/tasks/{task}/revert': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Undo a merged task through the merge queue */
    post: operations['revertTask'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/tasks/{task}/diff': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read a task's work as a patch */
    get: operations['getDiff'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/tasks/{task}/wireframes/{study}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read a study's wireframe */
    get: operations['getWireframe'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/tasks/{task}/pictures/{picture}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read a surface's picture, by the hash that ends its name */
    get: operations['getPicture'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/tasks/{task}/transcript': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Stream what agents, reviewers and checks printed */
    get: operations['streamTranscript'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/logs/{log}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Stream all that a failed check printed
     * @description Open to an agent's token, within its own project.
     */
    get: operations['streamLog'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/questions': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List all questions */
    get: operations['listAllQuestions'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/questions': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List questions
     * @description Open to an agent's token, within its own project.
     */
    get: operations['listQuestions'];
    put?: never;
    /**
     * Ask a person
     * @description Open to an agent's token, within its own project.
     */
    post: operations['ask'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/questions/{question}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Read a question
     * @description Open to an agent's token, within its own project.
     */
    get: operations['getQuestion'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/questions/{question}/answer': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Answer a question */
    post: operations['answer'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/answers': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Answer several of an agent's questions */
    post: operations['answerTogether'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/events': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Stream a project's events
     * @description Open to an agent's token, within its own project.
     */
    get: operations['streamEvents'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/events': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Stream all events */
    get: operations['streamAllEvents'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/rebuild': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Drop the read models and rebuild them from the log
     * @description For the operator alone.
     */
    post: operations['rebuild'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/preflight': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Run setup and verify on a repo as it stands. While `result` is null, ask again with `run`
     * @description For the operator alone.
     */
    post: operations['preflight'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/readiness': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Say what a new project would lack, with the server's settings */
    get: operations['getReadiness'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/story': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Stream what has happened, in sentences */
    get: operations['streamStory'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/commits': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the commits that tasks landed, with their messages */
    get: operations['listCommits'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/report': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read what was built and what is proven */
    get: operations['getReport'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/reports': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List every project's report */
    get: operations['listReports'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/check-files/{hash}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read a check's text or a file of evidence, by the hash that ends its name. A PNG, JPEG, GIF or WebP image has its own type */
    get: operations['getCheckFile'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/tester/transcript': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Stream what the tester did */
    get: operations['streamTester'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/checks': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Hand in a check for a requirement */
    post: operations['addCheck'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/checks/skip': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Say why a requirement is not checked. From the owner, this retires its checks */
    post: operations['skipRequirement'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/checks/run': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Run the checks on the target's head */
    post: operations['runChecks'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/diff': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read a project's own change, without other people's */
    get: operations['getProjectDiff'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/lines': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read a file at a commit, to see more around a diff's lines */
    get: operations['getLines'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/generated': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Tell which of some files a program writes, by the rules that a commit has */
    get: operations['findGenerated'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/explanations': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Ask a question about a repo's code. Read the explanation until it ends, or it is stopped */
    post: operations['explain'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/explanations/{explanation}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Wait up to five seconds for its next step or its end */
    get: operations['getExplanation'];
    put?: never;
    post?: never;
    /** Stop it, and say what it cost */
    delete: operations['stopExplanation'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/hidden': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Hide a project, or show it */
    post: operations['setHidden'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/workspaces': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List all workspaces */
    get: operations['listAllWorkspaces'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List workspaces */
    get: operations['listWorkspaces'];
    put?: never;
    /** Start a workspace */
    post: operations['startWorkspace'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read a workspace */
    get: operations['getWorkspace'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/try': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Get a workspace in which to run work before it lands */
    post: operations['tryWork'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/rename': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Rename a workspace */
    post: operations['renameWorkspace'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/merge': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Send a workspace's work through verify, review and the merge queue */
    post: operations['mergeWorkspace'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/archive': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Delete a workspace's folder, unless something is at stake */
    post: operations['archiveWorkspace'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/restore': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Cut a workspace again from its branch */
    post: operations['restoreWorkspace'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/setup': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Run the repo's `setup` in a workspace again */
    post: operations['rerunSetup'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/layout': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Change the tabs and panes */
    post: operations['changeLayout'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/sessions/{session}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    /** Change a session's model, effort or mode */
    patch: operations['configureSession'];
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/sessions/{session}/prompts': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Send a prompt */
    post: operations['sendPrompt'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/sessions/{session}/rules/remove': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Take back a rule that was always allowed in a session */
    post: operations['removeRule'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/sessions/{session}/stop': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Stop a session's turn, and take back its queued prompts */
    post: operations['stopTurn'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/sessions/{session}/transcript': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Stream a session's transcript */
    get: operations['streamSession'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/diff': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read all that a workspace would merge, uncommitted edits included */
    get: operations['getWorkspaceDiff'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/changes': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Count what a workspace would merge. Unlike reading its diff, this is no review of it */
    get: operations['countChanges'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/files': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List a workspace's files, but for those that git ignores */
    get: operations['listWorkspaceFiles'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/branches': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the branches that a workspace can start from */
    get: operations['listBranches'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/attachments': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Copy a file into a workspace, where no commit will take it */
    post: operations['attachFile'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/media': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read an image or a video that lies in a workspace */
    get: operations['getMedia'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/terminals/{pane}/start': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Start a pane's shell, unless it is running */
    post: operations['startTerminal'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/terminals/{pane}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read what a terminal has printed, waiting for more if there is none */
    get: operations['readTerminal'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/terminals/{pane}/program': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read what closing a terminal would end */
    get: operations['getTerminalProgram'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/terminals/{pane}/input': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Type into a terminal, or resize it */
    post: operations['writeTerminal'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/browsers/{pane}/actions': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Act in a browser */
    post: operations['driveBrowser'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/workspaces/{workspace}/browsers/{pane}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read a browser's picture, waiting until it differs from `seen` */
    get: operations['viewBrowser'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/quick-prompts': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the account's quick prompts, the oldest first */
    get: operations['listQuickPrompts'];
    put?: never;
    /** Save a quick prompt */
    post: operations['createQuickPrompt'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/quick-prompts/{prompt}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    /** Delete a quick prompt */
    delete: operations['deleteQuickPrompt'];
    options?: never;
    head?: never;
    /** Change a quick prompt's name or text */
    patch: operations['updateQuickPrompt'];
    trace?: never;
  };
  '/api/memory': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List what Bloom has learned about your repos */
    get: operations['listMemory'];
    put?: never;
    /** Add a lesson, which binds all later work on a repo */
    post: operations['addLesson'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/memory/{entry}/accept': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Accept a suggested lesson, so that it binds */
    post: operations['acceptLesson'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/memory/{entry}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    /** Remove an entry from a repo's memory */
    delete: operations['removeMemory'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/runtime/readiness': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Check the orchestration runtime, calling no model
     * @description For the operator alone.
     */
    get: operations['getRuntimeReadiness'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/runtime-calls': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List a project's node runs on the OpenClaw gateway */
    get: operations['listRuntimeCalls'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/dead-letters': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List what could not be handled, with the causes
     * @description For the operator alone.
     */
    get: operations['listDeadLetters'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/dead-letters/{letter}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Read a dead letter, with its message
     * @description For the operator alone.
     */
    get: operations['getDeadLetter'];
    put?: never;
    post?: never;
    /**
     * Remove a dead letter for good
     * @description For the operator alone.
     */
    delete: operations['dropDeadLetter'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/dead-letters/{letter}/retry': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Retry a dead letter, and say what came of it
     * @description For the operator alone.
     */
    post: operations['retryDeadLetter'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/mcp/connect': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Give the commands that connect an MCP client */
    post: operations['connectMcp'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/mcp/regenerate': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Revoke the MCP token, and make another */
    post: operations['regenerateMcp'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/sign-in': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Name the sign-in provider, and say whether the caller is signed in */
    get: operations['getSignIn'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/sign-in-links': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Make a link that signs a browser in, once
     * @description For the operator alone.
     */
    post: operations['createSignInLink'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/sign-out': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** End this session, or all of the account's */
    post: operations['signOut'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/me': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read the caller's account */
    get: operations['getMe'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    /** Name the account's GitHub login */
    patch: operations['changeMe'];
    trace?: never;
  };
  '/api/link-codes': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /** Make a code that ties a chat user to the account */
    post: operations['createLinkCode'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/chat-users/{channel}/{user}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    /** Untie a chat user */
    delete: operations['unlinkChatUser'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/tokens': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the account's API tokens */
    get: operations['listTokens'];
    put?: never;
    /** Make an API token, which is shown this once */
    post: operations['createToken'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/tokens/{name}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    /** Revoke an API token */
    delete: operations['revokeToken'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/members': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List the members */
    get: operations['listMembers'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/members/{member}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    /** Add a member by address or account id, or change their role */
    put: operations['setMember'];
    post?: never;
    /** Remove a member */
    delete: operations['removeMember'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/credentials': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Name the account's credentials */
    get: operations['listCredentials'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/credentials/{name}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    /** Store a credential for all the account's projects */
    put: operations['setCredential'];
    post?: never;
    /** Remove one of the account's credentials */
    delete: operations['removeCredential'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/credentials': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Name the credentials in force for a project */
    get: operations['listProjectCredentials'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/projects/{id}/credentials/{name}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    /** Store a credential that overrides the account's */
    put: operations['setProjectCredential'];
    post?: never;
    /** Remove one of a project's credentials */
    delete: operations['removeProjectCredential'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/api/secret-key/rotate': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Encrypt every credential again, with the newest key
     * @description For the operator alone.
     */
    post: operations['rotateSecretKey'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
}
export type webhooks = Record<string, never>;
export interface components {
  schemas: {
    JsonInput: unknown;
    Json: unknown;
  };
  responses: never;
  parameters: never;
  requestBodies: never;
  headers: never;
  pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
  listProjects: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              id: string;
              name: string;
              owner: string;
              members: {
                account: string;
                /** @enum {string} */
                role: 'owner' | 'member' | 'viewer';
              }[];
              /** @enum {string} */
              status:
                'planning' | 'building' | 'paused' | 'done' | 'reverted' | 'idle' | 'archived';
              hidden: boolean;
              needsPerson: boolean;
              waitingFor: string | null;
              composing: string | null;
              node: string | null;
              folder: string | null;
              planFile: string | null;
              repos: {
                name: string;
                path: string;
                defaultBranch: string;
                target: string;
                featureBranch: string | null;
                setup: string | null;
                verify: string | null;
                github: {
                  name: string;
                  url: string;
                  login: string;
                  protected: boolean;
                  requiredChecks: string[];
                  requiredApprovals: number | null;
                  mergeMethods: ('merge' | 'squash' | 'rebase')[];
                  mergeQueue: boolean;
                  ownersCommits?: boolean;
                  webhook: boolean;
                } | null;
              }[];
              model: {
                /** @enum {string} */
                provider: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                model: string;
              } | null;
              engineer: string;
              simulated: string[];
              prd: {
                title: string;
                summary: string;
                goals: string[];
                nonGoals: string[];
                assumptions: string[];
                requirements: {
                  id: string;
                  text: string;
                  observe?: string;
                }[];
                revision: number;
                path: string | null;
              } | null;
              milestones: {
                id: string;
                title: string;
                goal: string;
                finished: boolean;
                cancelled?: string[];
              }[];
              taskCounts: {
                [key: string]: number;
              };
              tally: string;
              tallyCounts: {
                done: number;
                total: number;
                reverted: number;
                cancelled: number;
              };
              working: number;
              lastDoneAt: string | null;
              proofCounts: {
                [key: string]: number;
              } | null;
              proofHeadline: string | null;
              openQuestions: number;
              specialists: {
                /** @enum {string} */
                role: 'architecture' | 'security' | 'qa';
                login?: string;
                reviewed: number;
                pending: number;
                failed: number;
                findings: number;
              }[];
              spentUsd: number;
              unpricedTokens: number;
              budgetUsd: number;
              createdAt: string;
            }[];
            next: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  startProject: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          message?: string;
          /** @description A PRD or a specification to start from. */
          document?: {
            name: string;
            text: string;
          };
          /** @description The idea is a small fix: one task, with no PRD. */
          quick?: boolean;
          name?: string;
          /** Bloom lifecycle graph */
          graph?: {
            $schema?: string;
            name: string;
            version: number;
            start: string;
            /** @description Where a run that has ended goes on when work is added. */
            reentry?: string;
            channels: {
              [key: string]: {
                /**
                 * @description How a write combines with the value that is there.
                 * @enum {string}
                 */
                reducer: 'replace' | 'append' | 'merge' | 'add';
                initial?: components['schemas']['JsonInput'];
                description?: string;
              };
            };
            nodes: {
              [key: string]:
                | {
                    /** @enum {string} */
                    type: 'agent';
                    action: string;
                    description?: string;
                    /** @description false leaves the node out when the graph is loaded. */
                    mvp?: boolean;
                    /**
                     * @description The channels that this node may write.
                     * @default []
                     */
                    writes?: string[];
                    /** @description The first edge whose guard holds is taken. */
                    next: {
                      /** @description A node, or "end". */
                      to: string;
                      /** @description A CEL expression over the channels. */
                      when?: string;
                    }[];
                  }
                | {
                    /** @enum {string} */
                    type: 'tool';
                    action: string;
                    description?: string;
                    /** @description false leaves the node out when the graph is loaded. */
                    mvp?: boolean;
                    /**
                     * @description The channels that this node may write.
                     * @default []
                     */
                    writes?: string[];
                    /** @description The first edge whose guard holds is taken. */
                    next: {
                      /** @description A node, or "end". */
                      to: string;
                      /** @description A CEL expression over the channels. */
                      when?: string;
                    }[];
                  }
                | {
                    /** @enum {string} */
                    type: 'human';
                    /**
                     * @description An approval writes `approved` and `feedback`.
                     * @enum {string}
                     */
                    ask: 'approval' | 'open';
                    prompt: string;
                    /** @description The channel whose value is put before the owner. */
                    show?: string;
                    description?: string;
                    /** @description false leaves the node out when the graph is loaded. */
                    mvp?: boolean;
                    /**
                     * @description The channels that this node may write.
                     * @default []
                     */
                    writes?: string[];
                    /** @description The first edge whose guard holds is taken. */
                    next: {
                      /** @description A node, or "end". */
                      to: string;
                      /** @description A CEL expression over the channels. */
                      when?: string;
                    }[];
                  }
                | {
                    /** @enum {string} */
                    type: 'event_wait';
                    event: string;
                    description?: string;
                    /** @description false leaves the node out when the graph is loaded. */
                    mvp?: boolean;
                    /**
                     * @description The channels that this node may write.
                     * @default []
                     */
                    writes?: string[];
                    /** @description The first edge whose guard holds is taken. */
                    next: {
                      /** @description A node, or "end". */
                      to: string;
                      /** @description A CEL expression over the channels. */
                      when?: string;
                    }[];
                  }
                | {
                    /** @enum {string} */
                    type: 'mapped';
                    /** @description A channel that holds a list. The action runs once for each item. */
                    over: string;
                    action: string;
                    description?: string;
                    /** @description false leaves the node out when the graph is loaded. */
                    mvp?: boolean;
                    /**
                     * @description The channels that this node may write.
                     * @default []
                     */
                    writes?: string[];
                    /** @description The first edge whose guard holds is taken. */
                    next: {
                      /** @description A node, or "end". */
                      to: string;
                      /** @description A CEL expression over the channels. */
                      when?: string;
                    }[];
                  };
            };
            /** @description The project's own graphs for its other runs, in place of the bundled ones. */
            graphs?: {
              change_request?: {
                $schema?: string;
                name: string;
                version: number;
                start: string;
                channels: {
                  [key: string]: {
                    /**
                     * @description How a write combines with the value that is there.
                     * @enum {string}
                     */
                    reducer: 'replace' | 'append' | 'merge' | 'add';
                    initial?: components['schemas']['JsonInput'];
                    description?: string;
                  };
                };
                nodes: {
                  [key: string]:
                    | {
                        /** @enum {string} */
                        type: 'agent';
                        action: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      }
                    | {
                        /** @enum {string} */
                        type: 'tool';
                        action: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      }
                    | {
                        /** @enum {string} */
                        type: 'human';
                        /**
                         * @description An approval writes `approved` and `feedback`.
                         * @enum {string}
                         */
                        ask: 'approval' | 'open';
                        prompt: string;
                        /** @description The channel whose value is put before the owner. */
                        show?: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      }
                    | {
                        /** @enum {string} */
                        type: 'event_wait';
                        event: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      }
                    | {
                        /** @enum {string} */
                        type: 'mapped';
                        /** @description A channel that holds a list. The action runs once for each item. */
                        over: string;
                        action: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      };
                };
              };
              decision?: {
                $schema?: string;
                name: string;
                version: number;
                start: string;
                channels: {
                  [key: string]: {
                    /**
                     * @description How a write combines with the value that is there.
                     * @enum {string}
                     */
                    reducer: 'replace' | 'append' | 'merge' | 'add';
                    initial?: components['schemas']['JsonInput'];
                    description?: string;
                  };
                };
                nodes: {
                  [key: string]:
                    | {
                        /** @enum {string} */
                        type: 'agent';
                        action: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      }
                    | {
                        /** @enum {string} */
                        type: 'tool';
                        action: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      }
                    | {
                        /** @enum {string} */
                        type: 'human';
                        /**
                         * @description An approval writes `approved` and `feedback`.
                         * @enum {string}
                         */
                        ask: 'approval' | 'open';
                        prompt: string;
                        /** @description The channel whose value is put before the owner. */
                        show?: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      }
                    | {
                        /** @enum {string} */
                        type: 'event_wait';
                        event: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      }
                    | {
                        /** @enum {string} */
                        type: 'mapped';
                        /** @description A channel that holds a list. The action runs once for each item. */
                        over: string;
                        action: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      };
                };
              };
              draft?: {
                $schema?: string;
                name: string;
                version: number;
                start: string;
                channels: {
                  [key: string]: {
                    /**
                     * @description How a write combines with the value that is there.
                     * @enum {string}
                     */
                    reducer: 'replace' | 'append' | 'merge' | 'add';
                    initial?: components['schemas']['JsonInput'];
                    description?: string;
                  };
                };
                nodes: {
                  [key: string]:
                    | {
                        /** @enum {string} */
                        type: 'agent';
                        action: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      }
                    | {
                        /** @enum {string} */
                        type: 'tool';
                        action: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      }
                    | {
                        /** @enum {string} */
                        type: 'human';
                        /**
                         * @description An approval writes `approved` and `feedback`.
                         * @enum {string}
                         */
                        ask: 'approval' | 'open';
                        prompt: string;
                        /** @description The channel whose value is put before the owner. */
                        show?: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      }
                    | {
                        /** @enum {string} */
                        type: 'event_wait';
                        event: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      }
                    | {
                        /** @enum {string} */
                        type: 'mapped';
                        /** @description A channel that holds a list. The action runs once for each item. */
                        over: string;
                        action: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      };
                };
              };
              quick?: {
                $schema?: string;
                name: string;
                version: number;
                start: string;
                /** @description Where a run that has ended goes on when work is added. */
                reentry?: string;
                channels: {
                  [key: string]: {
                    /**
                     * @description How a write combines with the value that is there.
                     * @enum {string}
                     */
                    reducer: 'replace' | 'append' | 'merge' | 'add';
                    initial?: components['schemas']['JsonInput'];
                    description?: string;
                  };
                };
                nodes: {
                  [key: string]:
                    | {
                        /** @enum {string} */
                        type: 'agent';
                        action: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      }
                    | {
                        /** @enum {string} */
                        type: 'tool';
                        action: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      }
                    | {
                        /** @enum {string} */
                        type: 'human';
                        /**
                         * @description An approval writes `approved` and `feedback`.
                         * @enum {string}
                         */
                        ask: 'approval' | 'open';
                        prompt: string;
                        /** @description The channel whose value is put before the owner. */
                        show?: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      }
                    | {
                        /** @enum {string} */
                        type: 'event_wait';
                        event: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      }
                    | {
                        /** @enum {string} */
                        type: 'mapped';
                        /** @description A channel that holds a list. The action runs once for each item. */
                        over: string;
                        action: string;
                        description?: string;
                        /** @description false leaves the node out when the graph is loaded. */
                        mvp?: boolean;
                        /**
                         * @description The channels that this node may write.
                         * @default []
                         */
                        writes?: string[];
                        /** @description The first edge whose guard holds is taken. */
                        next: {
                          /** @description A node, or "end". */
                          to: string;
                          /** @description A CEL expression over the channels. */
                          when?: string;
                        }[];
                      };
                };
              };
            };
          };
          /** @description A real path. One file is one project. */
          planFile?: string;
          /** @description Start no project without a model, as if there were a message. */
          needsModel?: boolean;
          /** @enum {string} */
          provider?: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
          model?: string;
          settings?: {
            models?: {
              [key: string]: {
                /** @enum {string} */
                provider?: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                model: string;
              };
            };
            /** @enum {string} */
            runtime?: 'builtin' | 'openclaw_pilot';
            defaultAgent?: string;
            agents?: {
              [key: string]:
                | {
                    /** @enum {string} */
                    kind: 'claude-code';
                    model?: string;
                  }
                | {
                    /** @enum {string} */
                    kind: 'simulator';
                  }
                | {
                    /** @enum {string} */
                    kind: 'command';
                    argv: string[];
                    grants?: {
                      /** @default [] */
                      env?: string[];
                      /** @default [] */
                      read?: string[];
                      /** @default [] */
                      write?: string[];
                      network?: string[];
                    };
                  }
                | {
                    /** @enum {string} */
                    kind: 'acp';
                    argv: string[];
                    mode?: string;
                    grants?: {
                      /** @default [] */
                      env?: string[];
                      /** @default [] */
                      read?: string[];
                      /** @default [] */
                      write?: string[];
                      network?: string[];
                    };
                  };
            };
            tester?: string;
            maxAgents?: number;
            /** @enum {string} */
            review?: 'auto' | 'product-owner' | 'none';
            /** @enum {string} */
            merge?: 'auto' | 'manual';
            /** @enum {string} */
            deliver?: 'tasks' | 'feature';
            maxAttempts?: number;
            maxReviewRounds?: number;
            maxAcceptanceRounds?: number;
            verifyRetries?: number;
            verifyTimeoutMinutes?: number;
            taskTimeoutMinutes?: number;
            stallMinutes?: number;
            budgetUsd?: number;
            dailyBudgetUsd?: number;
            budgetTokens?: number;
            prices?: {
              [key: string]: {
                input: number;
                output: number;
                cacheRead?: number;
                cacheWrite?: number;
                cacheWrite1h?: number;
              };
            };
            timezone?: string;
            autoApprove?: boolean;
            pushToRemote?: boolean;
            autoCleanupMerged?: boolean;
            collaborators?: {
              name: string;
              /** @enum {string} */
              role: 'engineer' | 'designer' | 'reviewer';
              /** @default 1 */
              capacity?: number;
            }[];
            specialists?: {
              /** @enum {string} */
              role: 'architecture' | 'security' | 'qa';
              login?: string;
            }[];
            clientApprovalKinds?: string[];
            designSurfaces?: ('ux_preview' | 'asset_render')[];
            checksGraceSeconds?: number;
            proactive?: boolean;
            quietHours?: string;
            nudgeHours?: number;
            attentionHours?: number;
            digestHours?: number;
          };
          /** @description What the caller's own files say. The CLI sends it. */
          shell?: {
            own: {
              /** @enum {string} */
              provider?: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
              model?: string;
              settings?: {
                models?: {
                  [key: string]: {
                    /** @enum {string} */
                    provider?:
                      'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                    model: string;
                  };
                };
                /** @enum {string} */
                runtime?: 'builtin' | 'openclaw_pilot';
                defaultAgent?: string;
                agents?: {
                  [key: string]:
                    | {
                        /** @enum {string} */
                        kind: 'claude-code';
                        model?: string;
                      }
                    | {
                        /** @enum {string} */
                        kind: 'simulator';
                      }
                    | {
                        /** @enum {string} */
                        kind: 'command';
                        argv: string[];
                        grants?: {
                          /** @default [] */
                          env?: string[];
                          /** @default [] */
                          read?: string[];
                          /** @default [] */
                          write?: string[];
                          network?: string[];
                        };
                      }
                    | {
                        /** @enum {string} */
                        kind: 'acp';
                        argv: string[];
                        mode?: string;
                        grants?: {
                          /** @default [] */
                          env?: string[];
                          /** @default [] */
                          read?: string[];
                          /** @default [] */
                          write?: string[];
                          network?: string[];
                        };
                      };
                };
                tester?: string;
                maxAgents?: number;
                /** @enum {string} */
                review?: 'auto' | 'product-owner' | 'none';
                /** @enum {string} */
                merge?: 'auto' | 'manual';
                /** @enum {string} */
                deliver?: 'tasks' | 'feature';
                maxAttempts?: number;
                maxReviewRounds?: number;
                maxAcceptanceRounds?: number;
                verifyRetries?: number;
                verifyTimeoutMinutes?: number;
                taskTimeoutMinutes?: number;
                stallMinutes?: number;
                budgetUsd?: number;
                dailyBudgetUsd?: number;
                budgetTokens?: number;
                prices?: {
                  [key: string]: {
                    input: number;
                    output: number;
                    cacheRead?: number;
                    cacheWrite?: number;
                    cacheWrite1h?: number;
                  };
                };
                timezone?: string;
                autoApprove?: boolean;
                pushToRemote?: boolean;
                autoCleanupMerged?: boolean;
                collaborators?: {
                  name: string;
                  /** @enum {string} */
                  role: 'engineer' | 'designer' | 'reviewer';
                  /** @default 1 */
                  capacity?: number;
                }[];
                specialists?: {
                  /** @enum {string} */
                  role: 'architecture' | 'security' | 'qa';
                  login?: string;
                }[];
                clientApprovalKinds?: string[];
                designSurfaces?: ('ux_preview' | 'asset_render')[];
                checksGraceSeconds?: number;
                proactive?: boolean;
                quietHours?: string;
                nudgeHours?: number;
                attentionHours?: number;
                digestHours?: number;
              };
            };
            root?: {
              path: string;
              choices: {
                /** @enum {string} */
                provider?: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                model?: string;
                settings?: {
                  models?: {
                    [key: string]: {
                      /** @enum {string} */
                      provider?:
                        'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                      model: string;
                    };
                  };
                  /** @enum {string} */
                  runtime?: 'builtin' | 'openclaw_pilot';
                  defaultAgent?: string;
                  agents?: {
                    [key: string]:
                      | {
                          /** @enum {string} */
                          kind: 'claude-code';
                          model?: string;
                        }
                      | {
                          /** @enum {string} */
                          kind: 'simulator';
                        }
                      | {
                          /** @enum {string} */
                          kind: 'command';
                          argv: string[];
                          grants?: {
                            /** @default [] */
                            env?: string[];
                            /** @default [] */
                            read?: string[];
                            /** @default [] */
                            write?: string[];
                            network?: string[];
                          };
                        }
                      | {
                          /** @enum {string} */
                          kind: 'acp';
                          argv: string[];
                          mode?: string;
                          grants?: {
                            /** @default [] */
                            env?: string[];
                            /** @default [] */
                            read?: string[];
                            /** @default [] */
                            write?: string[];
                            network?: string[];
                          };
                        };
                  };
                  tester?: string;
                  maxAgents?: number;
                  /** @enum {string} */
                  review?: 'auto' | 'product-owner' | 'none';
                  /** @enum {string} */
                  merge?: 'auto' | 'manual';
                  /** @enum {string} */
                  deliver?: 'tasks' | 'feature';
                  maxAttempts?: number;
                  maxReviewRounds?: number;
                  maxAcceptanceRounds?: number;
                  verifyRetries?: number;
                  verifyTimeoutMinutes?: number;
                  taskTimeoutMinutes?: number;
                  stallMinutes?: number;
                  budgetUsd?: number;
                  dailyBudgetUsd?: number;
                  budgetTokens?: number;
                  prices?: {
                    [key: string]: {
                      input: number;
                      output: number;
                      cacheRead?: number;
                      cacheWrite?: number;
                      cacheWrite1h?: number;
                    };
                  };
                  timezone?: string;
                  autoApprove?: boolean;
                  pushToRemote?: boolean;
                  autoCleanupMerged?: boolean;
                  collaborators?: {
                    name: string;
                    /** @enum {string} */
                    role: 'engineer' | 'designer' | 'reviewer';
                    /** @default 1 */
                    capacity?: number;
                  }[];
                  specialists?: {
                    /** @enum {string} */
                    role: 'architecture' | 'security' | 'qa';
                    login?: string;
                  }[];
                  clientApprovalKinds?: string[];
                  designSurfaces?: ('ux_preview' | 'asset_render')[];
                  checksGraceSeconds?: number;
                  proactive?: boolean;
                  quietHours?: string;
                  nudgeHours?: number;
                  attentionHours?: number;
                  digestHours?: number;
                };
              };
              listsRepo: boolean;
            };
          };
          repos?: {
            name: string;
            subfolder?: string;
            into?: string;
            setup?: string;
            setupInputs?: string[];
            verify?: string;
            copy?: string[];
            grants?: {
              /** @default [] */
              env?: string[];
              /** @default [] */
              read?: string[];
              /** @default [] */
              write?: string[];
              network?: string[];
            };
            remote?: string;
            /** @enum {string} */
            mergeStyle?: 'merge' | 'squash';
            path?: string;
            url?: string;
            github?: string;
          }[];
          guidance?: string;
          /** @description Agents to check. */
          needs?: string[];
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: string;
            name: string;
            owner: string;
            members: {
              account: string;
              /** @enum {string} */
              role: 'owner' | 'member' | 'viewer';
            }[];
            /** @enum {string} */
            status: 'planning' | 'building' | 'paused' | 'done' | 'reverted' | 'idle' | 'archived';
            hidden: boolean;
            needsPerson: boolean;
            waitingFor: string | null;
            composing: string | null;
            node: string | null;
            folder: string | null;
            planFile: string | null;
            repos: {
              name: string;
              path: string;
              defaultBranch: string;
              target: string;
              featureBranch: string | null;
              setup: string | null;
              verify: string | null;
              github: {
                name: string;
                url: string;
                login: string;
                protected: boolean;
                requiredChecks: string[];
                requiredApprovals: number | null;
                mergeMethods: ('merge' | 'squash' | 'rebase')[];
                mergeQueue: boolean;
                ownersCommits?: boolean;
                webhook: boolean;
              } | null;
            }[];
            model: {
              /** @enum {string} */
              provider: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
              model: string;
            } | null;
            engineer: string;
            simulated: string[];
            prd: {
              title: string;
              summary: string;
              goals: string[];
              nonGoals: string[];
              assumptions: string[];
              requirements: {
                id: string;
                text: string;
                observe?: string;
              }[];
              revision: number;
              path: string | null;
            } | null;
            milestones: {
              id: string;
              title: string;
              goal: string;
              finished: boolean;
              cancelled?: string[];
            }[];
            taskCounts: {
              [key: string]: number;
            };
            tally: string;
            tallyCounts: {
              done: number;
              total: number;
              reverted: number;
              cancelled: number;
            };
            working: number;
            lastDoneAt: string | null;
            proofCounts: {
              [key: string]: number;
            } | null;
            proofHeadline: string | null;
            openQuestions: number;
            specialists: {
              /** @enum {string} */
              role: 'architecture' | 'security' | 'qa';
              login?: string;
              reviewed: number;
              pending: number;
              failed: number;
              findings: number;
            }[];
            spentUsd: number;
            unpricedTokens: number;
            budgetUsd: number;
            createdAt: string;
            position: number;
            warnings: string[];
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getProject: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        /** @description As it was at this position or time. */
        at?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: string;
            name: string;
            owner: string;
            members: {
              account: string;
              /** @enum {string} */
              role: 'owner' | 'member' | 'viewer';
            }[];
            /** @enum {string} */
            status: 'planning' | 'building' | 'paused' | 'done' | 'reverted' | 'idle' | 'archived';
            hidden: boolean;
            needsPerson: boolean;
            waitingFor: string | null;
            composing: string | null;
            node: string | null;
            folder: string | null;
            planFile: string | null;
            repos: {
              name: string;
              path: string;
              defaultBranch: string;
              target: string;
              featureBranch: string | null;
              setup: string | null;
              verify: string | null;
              github: {
                name: string;
                url: string;
                login: string;
                protected: boolean;
                requiredChecks: string[];
                requiredApprovals: number | null;
                mergeMethods: ('merge' | 'squash' | 'rebase')[];
                mergeQueue: boolean;
                ownersCommits?: boolean;
                webhook: boolean;
              } | null;
            }[];
            model: {
              /** @enum {string} */
              provider: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
              model: string;
            } | null;
            engineer: string;
            simulated: string[];
            prd: {
              title: string;
              summary: string;
              goals: string[];
              nonGoals: string[];
              assumptions: string[];
              requirements: {
                id: string;
                text: string;
                observe?: string;
              }[];
              revision: number;
              path: string | null;
            } | null;
            milestones: {
              id: string;
              title: string;
              goal: string;
              finished: boolean;
              cancelled?: string[];
            }[];
            taskCounts: {
              [key: string]: number;
            };
            tally: string;
            tallyCounts: {
              done: number;
              total: number;
              reverted: number;
              cancelled: number;
            };
            working: number;
            lastDoneAt: string | null;
            proofCounts: {
              [key: string]: number;
            } | null;
            proofHeadline: string | null;
            openQuestions: number;
            specialists: {
              /** @enum {string} */
              role: 'architecture' | 'security' | 'qa';
              login?: string;
              reviewed: number;
              pending: number;
              failed: number;
              findings: number;
            }[];
            spentUsd: number;
            unpricedTokens: number;
            budgetUsd: number;
            createdAt: string;
            asOf?: {
              position: number;
              time: string;
            };
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  deleteProject: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  archive: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': Record<string, never>;
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getRevert: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            obstacle: ('archived' | 'reverting' | 'reverted' | 'nothing_landed') | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  revertProject: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': Record<string, never>;
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getSettings: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            settings: {
              /** @default null */
              model: {
                /** @enum {string} */
                provider: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                model: string;
              } | null;
              /** @default {} */
              models: {
                [key: string]: {
                  /** @enum {string} */
                  provider?:
                    'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                  model: string;
                };
              };
              /** @enum {string} */
              runtime?: 'builtin' | 'openclaw_pilot';
              /** @default claude-code */
              defaultAgent: string;
              /** @default {} */
              agents: {
                [key: string]:
                  | {
                      /** @enum {string} */
                      kind: 'claude-code';
                      model?: string;
                    }
                  | {
                      /** @enum {string} */
                      kind: 'simulator';
                    }
                  | {
                      /** @enum {string} */
                      kind: 'command';
                      argv: string[];
                      grants?: {
                        /** @default [] */
                        env: string[];
                        /** @default [] */
                        read: string[];
                        /** @default [] */
                        write: string[];
                        network?: string[];
                      };
                    }
                  | {
                      /** @enum {string} */
                      kind: 'acp';
                      argv: string[];
                      mode?: string;
                      grants?: {
                        /** @default [] */
                        env: string[];
                        /** @default [] */
                        read: string[];
                        /** @default [] */
                        write: string[];
                        network?: string[];
                      };
                    };
              };
              tester?: string;
              /** @default 4 */
              maxAgents: number;
              /**
               * @default auto
               * @enum {string}
               */
              review: 'auto' | 'product-owner' | 'none';
              /**
               * @default auto
               * @enum {string}
               */
              merge: 'auto' | 'manual';
              /**
               * @default tasks
               * @enum {string}
               */
              deliver: 'tasks' | 'feature';
              /** @default 3 */
              maxAttempts: number;
              /** @default 3 */
              maxReviewRounds: number;
              /** @default 3 */
              maxAcceptanceRounds: number;
              /** @default 1 */
              verifyRetries: number;
              /** @default 30 */
              verifyTimeoutMinutes: number;
              /** @default 60 */
              taskTimeoutMinutes: number;
              /** @default 20 */
              stallMinutes: number;
              /** @default 50 */
              budgetUsd: number;
              /** @default 200 */
              dailyBudgetUsd: number;
              /** @default 20000000 */
              budgetTokens: number;
              /** @default {} */
              prices: {
                [key: string]: {
                  input: number;
                  output: number;
                  cacheRead?: number;
                  cacheWrite?: number;
                  cacheWrite1h?: number;
                };
              };
              /** @default UTC */
              timezone: string;
              /** @default false */
              autoApprove: boolean;
              /** @default false */
              pushToRemote: boolean;
              autoCleanupMerged?: boolean;
              /** @default [] */
              collaborators: {
                name: string;
                /** @enum {string} */
                role: 'engineer' | 'designer' | 'reviewer';
                /** @default 1 */
                capacity: number;
              }[];
              /** @default [] */
              specialists: {
                /** @enum {string} */
                role: 'architecture' | 'security' | 'qa';
                login?: string;
              }[];
              /** @default [] */
              clientApprovalKinds: string[];
              /** @default [] */
              designSurfaces: ('ux_preview' | 'asset_render')[];
              /** @default 60 */
              checksGraceSeconds: number;
              proactive?: boolean;
              quietHours?: string;
              /** @default 4 */
              nudgeHours: number;
              /** @default 24 */
              attentionHours: number;
              /** @default 4 */
              digestHours: number;
            };
            repos: {
              name: string;
              subfolder?: string;
              into?: string;
              setup?: string;
              setupInputs?: string[];
              verify?: string;
              copy?: string[];
              grants?: {
                /** @default [] */
                env: string[];
                /** @default [] */
                read: string[];
                /** @default [] */
                write: string[];
                network?: string[];
              };
              remote?: string;
              /** @enum {string} */
              mergeStyle?: 'merge' | 'squash';
              path?: string;
              url?: string;
              github?: string;
            }[];
            guidance: string;
            /** @description What its files said when they were last read. */
            filed: {
              settings: {
                /** @default null */
                model: {
                  /** @enum {string} */
                  provider: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                  model: string;
                } | null;
                /** @default {} */
                models: {
                  [key: string]: {
                    /** @enum {string} */
                    provider?:
                      'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                    model: string;
                  };
                };
                /** @enum {string} */
                runtime?: 'builtin' | 'openclaw_pilot';
                /** @default claude-code */
                defaultAgent: string;
                /** @default {} */
                agents: {
                  [key: string]:
                    | {
                        /** @enum {string} */
                        kind: 'claude-code';
                        model?: string;
                      }
                    | {
                        /** @enum {string} */
                        kind: 'simulator';
                      }
                    | {
                        /** @enum {string} */
                        kind: 'command';
                        argv: string[];
                        grants?: {
                          /** @default [] */
                          env: string[];
                          /** @default [] */
                          read: string[];
                          /** @default [] */
                          write: string[];
                          network?: string[];
                        };
                      }
                    | {
                        /** @enum {string} */
                        kind: 'acp';
                        argv: string[];
                        mode?: string;
                        grants?: {
                          /** @default [] */
                          env: string[];
                          /** @default [] */
                          read: string[];
                          /** @default [] */
                          write: string[];
                          network?: string[];
                        };
                      };
                };
                tester?: string;
                /** @default 4 */
                maxAgents: number;
                /**
                 * @default auto
                 * @enum {string}
                 */
                review: 'auto' | 'product-owner' | 'none';
                /**
                 * @default auto
                 * @enum {string}
                 */
                merge: 'auto' | 'manual';
                /**
                 * @default tasks
                 * @enum {string}
                 */
                deliver: 'tasks' | 'feature';
                /** @default 3 */
                maxAttempts: number;
                /** @default 3 */
                maxReviewRounds: number;
                /** @default 3 */
                maxAcceptanceRounds: number;
                /** @default 1 */
                verifyRetries: number;
                /** @default 30 */
                verifyTimeoutMinutes: number;
                /** @default 60 */
                taskTimeoutMinutes: number;
                /** @default 20 */
                stallMinutes: number;
                /** @default 50 */
                budgetUsd: number;
                /** @default 200 */
                dailyBudgetUsd: number;
                /** @default 20000000 */
                budgetTokens: number;
                /** @default {} */
                prices: {
                  [key: string]: {
                    input: number;
                    output: number;
                    cacheRead?: number;
                    cacheWrite?: number;
                    cacheWrite1h?: number;
                  };
                };
                /** @default UTC */
                timezone: string;
                /** @default false */
                autoApprove: boolean;
                /** @default false */
                pushToRemote: boolean;
                autoCleanupMerged?: boolean;
                /** @default [] */
                collaborators: {
                  name: string;
                  /** @enum {string} */
                  role: 'engineer' | 'designer' | 'reviewer';
                  /** @default 1 */
                  capacity: number;
                }[];
                /** @default [] */
                specialists: {
                  /** @enum {string} */
                  role: 'architecture' | 'security' | 'qa';
                  login?: string;
                }[];
                /** @default [] */
                clientApprovalKinds: string[];
                /** @default [] */
                designSurfaces: ('ux_preview' | 'asset_render')[];
                /** @default 60 */
                checksGraceSeconds: number;
                proactive?: boolean;
                quietHours?: string;
                /** @default 4 */
                nudgeHours: number;
                /** @default 24 */
                attentionHours: number;
                /** @default 4 */
                digestHours: number;
              };
              repos: {
                name: string;
                subfolder?: string;
                into?: string;
                setup?: string;
                setupInputs?: string[];
                verify?: string;
                copy?: string[];
                grants?: {
                  /** @default [] */
                  env: string[];
                  /** @default [] */
                  read: string[];
                  /** @default [] */
                  write: string[];
                  network?: string[];
                };
                remote?: string;
                /** @enum {string} */
                mergeStyle?: 'merge' | 'squash';
                path?: string;
                url?: string;
                github?: string;
              }[];
              root?: string;
            };
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  configure: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @enum {string} */
          provider?: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
          model?: string;
          settings?: {
            models?: {
              [key: string]: {
                /** @enum {string} */
                provider?: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                model: string;
              };
            };
            /** @enum {string} */
            runtime?: 'builtin' | 'openclaw_pilot';
            defaultAgent?: string;
            agents?: {
              [key: string]:
                | {
                    /** @enum {string} */
                    kind: 'claude-code';
                    model?: string;
                  }
                | {
                    /** @enum {string} */
                    kind: 'simulator';
                  }
                | {
                    /** @enum {string} */
                    kind: 'command';
                    argv: string[];
                    grants?: {
                      /** @default [] */
                      env?: string[];
                      /** @default [] */
                      read?: string[];
                      /** @default [] */
                      write?: string[];
                      network?: string[];
                    };
                  }
                | {
                    /** @enum {string} */
                    kind: 'acp';
                    argv: string[];
                    mode?: string;
                    grants?: {
                      /** @default [] */
                      env?: string[];
                      /** @default [] */
                      read?: string[];
                      /** @default [] */
                      write?: string[];
                      network?: string[];
                    };
                  };
            };
            tester?: string;
            maxAgents?: number;
            /** @enum {string} */
            review?: 'auto' | 'product-owner' | 'none';
            /** @enum {string} */
            merge?: 'auto' | 'manual';
            /** @enum {string} */
            deliver?: 'tasks' | 'feature';
            maxAttempts?: number;
            maxReviewRounds?: number;
            maxAcceptanceRounds?: number;
            verifyRetries?: number;
            verifyTimeoutMinutes?: number;
            taskTimeoutMinutes?: number;
            stallMinutes?: number;
            budgetUsd?: number;
            dailyBudgetUsd?: number;
            budgetTokens?: number;
            prices?: {
              [key: string]: {
                input: number;
                output: number;
                cacheRead?: number;
                cacheWrite?: number;
                cacheWrite1h?: number;
              };
            };
            timezone?: string;
            autoApprove?: boolean;
            pushToRemote?: boolean;
            autoCleanupMerged?: boolean;
            collaborators?: {
              name: string;
              /** @enum {string} */
              role: 'engineer' | 'designer' | 'reviewer';
              /** @default 1 */
              capacity?: number;
            }[];
            specialists?: {
              /** @enum {string} */
              role: 'architecture' | 'security' | 'qa';
              login?: string;
            }[];
            clientApprovalKinds?: string[];
            designSurfaces?: ('ux_preview' | 'asset_render')[];
            checksGraceSeconds?: number;
            proactive?: boolean;
            quietHours?: string;
            nudgeHours?: number;
            attentionHours?: number;
            digestHours?: number;
          };
          /** @description What the caller's own files say. The CLI sends it. */
          shell?: {
            own: {
              /** @enum {string} */
              provider?: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
              model?: string;
              settings?: {
                models?: {
                  [key: string]: {
                    /** @enum {string} */
                    provider?:
                      'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                    model: string;
                  };
                };
                /** @enum {string} */
                runtime?: 'builtin' | 'openclaw_pilot';
                defaultAgent?: string;
                agents?: {
                  [key: string]:
                    | {
                        /** @enum {string} */
                        kind: 'claude-code';
                        model?: string;
                      }
                    | {
                        /** @enum {string} */
                        kind: 'simulator';
                      }
                    | {
                        /** @enum {string} */
                        kind: 'command';
                        argv: string[];
                        grants?: {
                          /** @default [] */
                          env?: string[];
                          /** @default [] */
                          read?: string[];
                          /** @default [] */
                          write?: string[];
                          network?: string[];
                        };
                      }
                    | {
                        /** @enum {string} */
                        kind: 'acp';
                        argv: string[];
                        mode?: string;
                        grants?: {
                          /** @default [] */
                          env?: string[];
                          /** @default [] */
                          read?: string[];
                          /** @default [] */
                          write?: string[];
                          network?: string[];
                        };
                      };
                };
                tester?: string;
                maxAgents?: number;
                /** @enum {string} */
                review?: 'auto' | 'product-owner' | 'none';
                /** @enum {string} */
                merge?: 'auto' | 'manual';
                /** @enum {string} */
                deliver?: 'tasks' | 'feature';
                maxAttempts?: number;
                maxReviewRounds?: number;
                maxAcceptanceRounds?: number;
                verifyRetries?: number;
                verifyTimeoutMinutes?: number;
                taskTimeoutMinutes?: number;
                stallMinutes?: number;
                budgetUsd?: number;
                dailyBudgetUsd?: number;
                budgetTokens?: number;
                prices?: {
                  [key: string]: {
                    input: number;
                    output: number;
                    cacheRead?: number;
                    cacheWrite?: number;
                    cacheWrite1h?: number;
                  };
                };
                timezone?: string;
                autoApprove?: boolean;
                pushToRemote?: boolean;
                autoCleanupMerged?: boolean;
                collaborators?: {
                  name: string;
                  /** @enum {string} */
                  role: 'engineer' | 'designer' | 'reviewer';
                  /** @default 1 */
                  capacity?: number;
                }[];
                specialists?: {
                  /** @enum {string} */
                  role: 'architecture' | 'security' | 'qa';
                  login?: string;
                }[];
                clientApprovalKinds?: string[];
                designSurfaces?: ('ux_preview' | 'asset_render')[];
                checksGraceSeconds?: number;
                proactive?: boolean;
                quietHours?: string;
                nudgeHours?: number;
                attentionHours?: number;
                digestHours?: number;
              };
            };
            root?: {
              path: string;
              choices: {
                /** @enum {string} */
                provider?: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                model?: string;
                settings?: {
                  models?: {
                    [key: string]: {
                      /** @enum {string} */
                      provider?:
                        'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                      model: string;
                    };
                  };
                  /** @enum {string} */
                  runtime?: 'builtin' | 'openclaw_pilot';
                  defaultAgent?: string;
                  agents?: {
                    [key: string]:
                      | {
                          /** @enum {string} */
                          kind: 'claude-code';
                          model?: string;
                        }
                      | {
                          /** @enum {string} */
                          kind: 'simulator';
                        }
                      | {
                          /** @enum {string} */
                          kind: 'command';
                          argv: string[];
                          grants?: {
                            /** @default [] */
                            env?: string[];
                            /** @default [] */
                            read?: string[];
                            /** @default [] */
                            write?: string[];
                            network?: string[];
                          };
                        }
                      | {
                          /** @enum {string} */
                          kind: 'acp';
                          argv: string[];
                          mode?: string;
                          grants?: {
                            /** @default [] */
                            env?: string[];
                            /** @default [] */
                            read?: string[];
                            /** @default [] */
                            write?: string[];
                            network?: string[];
                          };
                        };
                  };
                  tester?: string;
                  maxAgents?: number;
                  /** @enum {string} */
                  review?: 'auto' | 'product-owner' | 'none';
                  /** @enum {string} */
                  merge?: 'auto' | 'manual';
                  /** @enum {string} */
                  deliver?: 'tasks' | 'feature';
                  maxAttempts?: number;
                  maxReviewRounds?: number;
                  maxAcceptanceRounds?: number;
                  verifyRetries?: number;
                  verifyTimeoutMinutes?: number;
                  taskTimeoutMinutes?: number;
                  stallMinutes?: number;
                  budgetUsd?: number;
                  dailyBudgetUsd?: number;
                  budgetTokens?: number;
                  prices?: {
                    [key: string]: {
                      input: number;
                      output: number;
                      cacheRead?: number;
                      cacheWrite?: number;
                      cacheWrite1h?: number;
                    };
                  };
                  timezone?: string;
                  autoApprove?: boolean;
                  pushToRemote?: boolean;
                  autoCleanupMerged?: boolean;
                  collaborators?: {
                    name: string;
                    /** @enum {string} */
                    role: 'engineer' | 'designer' | 'reviewer';
                    /** @default 1 */
                    capacity?: number;
                  }[];
                  specialists?: {
                    /** @enum {string} */
                    role: 'architecture' | 'security' | 'qa';
                    login?: string;
                  }[];
                  clientApprovalKinds?: string[];
                  designSurfaces?: ('ux_preview' | 'asset_render')[];
                  checksGraceSeconds?: number;
                  proactive?: boolean;
                  quietHours?: string;
                  nudgeHours?: number;
                  attentionHours?: number;
                  digestHours?: number;
                };
              };
              listsRepo: boolean;
            };
          };
          repos?: {
            name: string;
            subfolder?: string;
            into?: string;
            setup?: string;
            setupInputs?: string[];
            verify?: string;
            copy?: string[];
            grants?: {
              /** @default [] */
              env?: string[];
              /** @default [] */
              read?: string[];
              /** @default [] */
              write?: string[];
              network?: string[];
            };
            remote?: string;
            /** @enum {string} */
            mergeStyle?: 'merge' | 'squash';
            path?: string;
            url?: string;
            github?: string;
          }[];
          guidance?: string;
          /** @description Agents to check. */
          needs?: string[];
          /** @description Also check the default agent that the project will have. */
          needsDefaultAgent?: boolean;
          /** @description Keep what was changed since the last replacement, where this repeats that. */
          keepChanges?: boolean;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
            warnings: string[];
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  changeSettings: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @default {} */
          settings?: {
            models?: {
              [key: string]: {
                /** @enum {string} */
                provider?: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                model: string;
              };
            };
            /** @enum {string} */
            runtime?: 'builtin' | 'openclaw_pilot';
            defaultAgent?: string;
            agents?: {
              [key: string]:
                | {
                    /** @enum {string} */
                    kind: 'claude-code';
                    model?: string;
                  }
                | {
                    /** @enum {string} */
                    kind: 'simulator';
                  }
                | {
                    /** @enum {string} */
                    kind: 'command';
                    argv: string[];
                    grants?: {
                      /** @default [] */
                      env?: string[];
                      /** @default [] */
                      read?: string[];
                      /** @default [] */
                      write?: string[];
                      network?: string[];
                    };
                  }
                | {
                    /** @enum {string} */
                    kind: 'acp';
                    argv: string[];
                    mode?: string;
                    grants?: {
                      /** @default [] */
                      env?: string[];
                      /** @default [] */
                      read?: string[];
                      /** @default [] */
                      write?: string[];
                      network?: string[];
                    };
                  };
            };
            tester?: string | null;
            maxAgents?: number;
            /** @enum {string} */
            review?: 'auto' | 'product-owner' | 'none';
            /** @enum {string} */
            merge?: 'auto' | 'manual';
            /** @enum {string} */
            deliver?: 'tasks' | 'feature';
            maxAttempts?: number;
            maxReviewRounds?: number;
            maxAcceptanceRounds?: number;
            verifyRetries?: number;
            verifyTimeoutMinutes?: number;
            taskTimeoutMinutes?: number;
            stallMinutes?: number;
            budgetUsd?: number;
            dailyBudgetUsd?: number;
            budgetTokens?: number;
            prices?: {
              [key: string]: {
                input: number;
                output: number;
                cacheRead?: number;
                cacheWrite?: number;
                cacheWrite1h?: number;
              };
            };
            timezone?: string;
            autoApprove?: boolean;
            pushToRemote?: boolean;
            autoCleanupMerged?: boolean;
            collaborators?: {
              name: string;
              /** @enum {string} */
              role: 'engineer' | 'designer' | 'reviewer';
              /** @default 1 */
              capacity?: number;
            }[];
            specialists?: {
              /** @enum {string} */
              role: 'architecture' | 'security' | 'qa';
              login?: string;
            }[];
            clientApprovalKinds?: string[];
            designSurfaces?: ('ux_preview' | 'asset_render')[];
            checksGraceSeconds?: number;
            proactive?: boolean | null;
            quietHours?: string | null;
            nudgeHours?: number;
            attentionHours?: number;
            digestHours?: number;
          };
          /** @default [] */
          repos?: {
            name: string;
            setup?: string;
            verify?: string;
            /** @description Each list that is given replaces that list. */
            grants?: {
              env?: string[];
              read?: string[];
              write?: string[];
              network?: string[];
            };
          }[];
          /** @description The values that you read. If one has been changed since, the answer is 409. */
          expected?: {
            path: string[];
            value: unknown;
          }[];
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
            warnings: string[];
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  setSetting: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description As in max_agents or repos.shop.verify. */
          key: string;
          /** @description Empty unsets it. */
          value: string;
          /** @description Where a relative path starts. */
          folder?: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
            /** @description A line for each setting that changed. */
            changed: string[];
            /** @description A line for each that now differs from the files. */
            kept: string[];
            warnings: string[];
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  applySettings: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': Record<string, never>;
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
            /** @description A line for each setting that changed. */
            changed: string[];
            /** @description A line for each that now differs from the files. */
            kept: string[];
            warnings: string[];
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  connectGitHub: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name: string;
          /** @description Needed where the project has several. */
          repo?: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
            repo: string;
            binding: {
              name: string;
              url: string;
              login: string;
              protected: boolean;
              requiredChecks: string[];
              requiredApprovals: number | null;
              mergeMethods: ('merge' | 'squash' | 'rebase')[];
              mergeQueue: boolean;
              ownersCommits?: boolean;
              webhook: boolean;
            };
            branch: string;
            pollSeconds: number;
            warnings: string[];
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  editPlan: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @default [] */
          tasks?: {
            id: string;
            title: string;
            /** @default  */
            instructions?: string;
            /** @default [] */
            acceptanceCriteria?: string[];
            /** @default [] */
            dependsOn?: string[];
            /** @default feature */
            kind?: string;
            /** @default [] */
            requirements?: string[];
            /** @default [] */
            paths?: string[];
            milestone?: string;
            phase?: string;
            /**
             * @default agent
             * @enum {string}
             */
            doneBy?: 'agent' | 'person' | 'group';
            parent?: string;
            repo?: string;
            base?: string;
            branch?: string;
            mergeInto?: string;
            openPr?: boolean;
            agent?: string;
            agentName?: string;
            /** @default false */
            checkpoint?: boolean;
            /** @default [] */
            steps?: {
              id: string;
              instruction: string;
            }[];
            validatedBy?: string;
            follows?: string;
            failsFirst?: boolean;
          }[];
          /** @default [] */
          removed?: string[];
          /** @default [] */
          statuses?: {
            task: string;
            from:
              | (
                  | 'todo'
                  | 'ready_for_agent'
                  | 'assigned'
                  | 'in_progress'
                  | 'done'
                  | 'blocked'
                  | 'cancelled'
                )
              | null;
            /** @enum {string} */
            to:
              | 'todo'
              | 'ready_for_agent'
              | 'assigned'
              | 'in_progress'
              | 'done'
              | 'blocked'
              | 'cancelled';
          }[];
          /** @default [] */
          notes?: {
            task: string;
            text: string;
          }[];
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  pause: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': Record<string, never>;
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  resume: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': Record<string, never>;
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  setBudget: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          budgetUsd?: number;
          budgetTokens?: number;
          dailyBudgetUsd?: number;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getCost: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            project: string;
            budgetUsd: number;
            budgetTokens: number;
            total: {
              calls: number;
              tokens: {
                input: number;
                output: number;
                cacheRead: number;
                cacheWrite: number;
              };
              usd: number;
              unpricedTokens: number;
            };
            byTask: {
              calls: number;
              tokens: {
                input: number;
                output: number;
                cacheRead: number;
                cacheWrite: number;
              };
              usd: number;
              unpricedTokens: number;
              task: string | null;
            }[];
            byModel: {
              calls: number;
              tokens: {
                input: number;
                output: number;
                cacheRead: number;
                cacheWrite: number;
              };
              usd: number;
              unpricedTokens: number;
              model: string;
            }[];
            overTime: {
              time: string;
              usd: number;
              tokens: number;
            }[];
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getWorkflow: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            graph: {
              name: string;
              version: number;
            } | null;
            node: string | null;
            path: string[];
            draftPlan: {
              summary: string;
              milestones: {
                id: string;
                title: string;
                goal: string;
              }[];
              tasks: {
                id: string;
                title: string;
                /** @default  */
                instructions: string;
                /** @default [] */
                acceptanceCriteria: string[];
                /** @default [] */
                dependsOn: string[];
                /** @default feature */
                kind: string;
                /** @default [] */
                requirements: string[];
                /** @default [] */
                paths: string[];
                milestone?: string;
                phase?: string;
                /**
                 * @default agent
                 * @enum {string}
                 */
                doneBy: 'agent' | 'person' | 'group';
                parent?: string;
                repo?: string;
                base?: string;
                branch?: string;
                mergeInto?: string;
                openPr?: boolean;
                agent?: string;
                agentName?: string;
                /** @default false */
                checkpoint: boolean;
                /** @default [] */
                steps: {
                  id: string;
                  instruction: string;
                }[];
                validatedBy?: string;
                follows?: string;
                failsFirst?: boolean;
              }[];
              setup?: string;
              verify?: string;
            } | null;
            definition: {
              $schema?: string;
              name: string;
              version: number;
              start: string;
              /** @description Where a run that has ended goes on when work is added. */
              reentry?: string;
              channels: {
                [key: string]: {
                  /**
                   * @description How a write combines with the value that is there.
                   * @enum {string}
                   */
                  reducer: 'replace' | 'append' | 'merge' | 'add';
                  initial?: components['schemas']['Json'];
                  description?: string;
                };
              };
              nodes: {
                [key: string]:
                  | {
                      /** @enum {string} */
                      type: 'agent';
                      action: string;
                      description?: string;
                      /** @description false leaves the node out when the graph is loaded. */
                      mvp?: boolean;
                      /**
                       * @description The channels that this node may write.
                       * @default []
                       */
                      writes: string[];
                      /** @description The first edge whose guard holds is taken. */
                      next: {
                        /** @description A node, or "end". */
                        to: string;
                        /** @description A CEL expression over the channels. */
                        when?: string;
                      }[];
                    }
                  | {
                      /** @enum {string} */
                      type: 'tool';
                      action: string;
                      description?: string;
                      /** @description false leaves the node out when the graph is loaded. */
                      mvp?: boolean;
                      /**
                       * @description The channels that this node may write.
                       * @default []
                       */
                      writes: string[];
                      /** @description The first edge whose guard holds is taken. */
                      next: {
                        /** @description A node, or "end". */
                        to: string;
                        /** @description A CEL expression over the channels. */
                        when?: string;
                      }[];
                    }
                  | {
                      /** @enum {string} */
                      type: 'human';
                      /**
                       * @description An approval writes `approved` and `feedback`.
                       * @enum {string}
                       */
                      ask: 'approval' | 'open';
                      prompt: string;
                      /** @description The channel whose value is put before the owner. */
                      show?: string;
                      description?: string;
                      /** @description false leaves the node out when the graph is loaded. */
                      mvp?: boolean;
                      /**
                       * @description The channels that this node may write.
                       * @default []
                       */
                      writes: string[];
                      /** @description The first edge whose guard holds is taken. */
                      next: {
                        /** @description A node, or "end". */
                        to: string;
                        /** @description A CEL expression over the channels. */
                        when?: string;
                      }[];
                    }
                  | {
                      /** @enum {string} */
                      type: 'event_wait';
                      event: string;
                      description?: string;
                      /** @description false leaves the node out when the graph is loaded. */
                      mvp?: boolean;
                      /**
                       * @description The channels that this node may write.
                       * @default []
                       */
                      writes: string[];
                      /** @description The first edge whose guard holds is taken. */
                      next: {
                        /** @description A node, or "end". */
                        to: string;
                        /** @description A CEL expression over the channels. */
                        when?: string;
                      }[];
                    }
                  | {
                      /** @enum {string} */
                      type: 'mapped';
                      /** @description A channel that holds a list. The action runs once for each item. */
                      over: string;
                      action: string;
                      description?: string;
                      /** @description false leaves the node out when the graph is loaded. */
                      mvp?: boolean;
                      /**
                       * @description The channels that this node may write.
                       * @default []
                       */
                      writes: string[];
                      /** @description The first edge whose guard holds is taken. */
                      next: {
                        /** @description A node, or "end". */
                        to: string;
                        /** @description A CEL expression over the channels. */
                        when?: string;
                      }[];
                    };
              };
              /** @description The project's own graphs for its other runs, in place of the bundled ones. */
              graphs?: {
                change_request?: {
                  $schema?: string;
                  name: string;
                  version: number;
                  start: string;
                  channels: {
                    [key: string]: {
                      /**
                       * @description How a write combines with the value that is there.
                       * @enum {string}
                       */
                      reducer: 'replace' | 'append' | 'merge' | 'add';
                      initial?: components['schemas']['Json'];
                      description?: string;
                    };
                  };
                  nodes: {
                    [key: string]:
                      | {
                          /** @enum {string} */
                          type: 'agent';
                          action: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        }
                      | {
                          /** @enum {string} */
                          type: 'tool';
                          action: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        }
                      | {
                          /** @enum {string} */
                          type: 'human';
                          /**
                           * @description An approval writes `approved` and `feedback`.
                           * @enum {string}
                           */
                          ask: 'approval' | 'open';
                          prompt: string;
                          /** @description The channel whose value is put before the owner. */
                          show?: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        }
                      | {
                          /** @enum {string} */
                          type: 'event_wait';
                          event: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        }
                      | {
                          /** @enum {string} */
                          type: 'mapped';
                          /** @description A channel that holds a list. The action runs once for each item. */
                          over: string;
                          action: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        };
                  };
                };
                decision?: {
                  $schema?: string;
                  name: string;
                  version: number;
                  start: string;
                  channels: {
                    [key: string]: {
                      /**
                       * @description How a write combines with the value that is there.
                       * @enum {string}
                       */
                      reducer: 'replace' | 'append' | 'merge' | 'add';
                      initial?: components['schemas']['Json'];
                      description?: string;
                    };
                  };
                  nodes: {
                    [key: string]:
                      | {
                          /** @enum {string} */
                          type: 'agent';
                          action: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        }
                      | {
                          /** @enum {string} */
                          type: 'tool';
                          action: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        }
                      | {
                          /** @enum {string} */
                          type: 'human';
                          /**
                           * @description An approval writes `approved` and `feedback`.
                           * @enum {string}
                           */
                          ask: 'approval' | 'open';
                          prompt: string;
                          /** @description The channel whose value is put before the owner. */
                          show?: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        }
                      | {
                          /** @enum {string} */
                          type: 'event_wait';
                          event: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        }
                      | {
                          /** @enum {string} */
                          type: 'mapped';
                          /** @description A channel that holds a list. The action runs once for each item. */
                          over: string;
                          action: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        };
                  };
                };
                draft?: {
                  $schema?: string;
                  name: string;
                  version: number;
                  start: string;
                  channels: {
                    [key: string]: {
                      /**
                       * @description How a write combines with the value that is there.
                       * @enum {string}
                       */
                      reducer: 'replace' | 'append' | 'merge' | 'add';
                      initial?: components['schemas']['Json'];
                      description?: string;
                    };
                  };
                  nodes: {
                    [key: string]:
                      | {
                          /** @enum {string} */
                          type: 'agent';
                          action: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        }
                      | {
                          /** @enum {string} */
                          type: 'tool';
                          action: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        }
                      | {
                          /** @enum {string} */
                          type: 'human';
                          /**
                           * @description An approval writes `approved` and `feedback`.
                           * @enum {string}
                           */
                          ask: 'approval' | 'open';
                          prompt: string;
                          /** @description The channel whose value is put before the owner. */
                          show?: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        }
                      | {
                          /** @enum {string} */
                          type: 'event_wait';
                          event: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        }
                      | {
                          /** @enum {string} */
                          type: 'mapped';
                          /** @description A channel that holds a list. The action runs once for each item. */
                          over: string;
                          action: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        };
                  };
                };
                quick?: {
                  $schema?: string;
                  name: string;
                  version: number;
                  start: string;
                  /** @description Where a run that has ended goes on when work is added. */
                  reentry?: string;
                  channels: {
                    [key: string]: {
                      /**
                       * @description How a write combines with the value that is there.
                       * @enum {string}
                       */
                      reducer: 'replace' | 'append' | 'merge' | 'add';
                      initial?: components['schemas']['Json'];
                      description?: string;
                    };
                  };
                  nodes: {
                    [key: string]:
                      | {
                          /** @enum {string} */
                          type: 'agent';
                          action: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        }
                      | {
                          /** @enum {string} */
                          type: 'tool';
                          action: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        }
                      | {
                          /** @enum {string} */
                          type: 'human';
                          /**
                           * @description An approval writes `approved` and `feedback`.
                           * @enum {string}
                           */
                          ask: 'approval' | 'open';
                          prompt: string;
                          /** @description The channel whose value is put before the owner. */
                          show?: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        }
                      | {
                          /** @enum {string} */
                          type: 'event_wait';
                          event: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        }
                      | {
                          /** @enum {string} */
                          type: 'mapped';
                          /** @description A channel that holds a list. The action runs once for each item. */
                          over: string;
                          action: string;
                          description?: string;
                          /** @description false leaves the node out when the graph is loaded. */
                          mvp?: boolean;
                          /**
                           * @description The channels that this node may write.
                           * @default []
                           */
                          writes: string[];
                          /** @description The first edge whose guard holds is taken. */
                          next: {
                            /** @description A node, or "end". */
                            to: string;
                            /** @description A CEL expression over the channels. */
                            when?: string;
                          }[];
                        };
                  };
                };
              };
            } | null;
            /** @description Each guard that can be said in words. */
            guards: {
              [key: string]: string;
            };
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getHeartbeat: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            lastCheck: string | null;
            nextCheck: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listPrds: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              title: string;
              summary: string;
              goals: string[];
              nonGoals: string[];
              assumptions: string[];
              requirements: {
                id: string;
                text: string;
                observe?: string;
              }[];
              revision: number;
              approvedBy: string;
              automatic: boolean;
              approvedAt: string;
              position: number;
            }[];
            next: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listDecisions: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              id: string | null;
              path: string | null;
              /** @enum {string} */
              format: 'bloom' | 'madr' | 'adr-tools';
              title: string;
              context: string;
              decision: string;
              alternatives: string;
              consequences: string;
              affects: {
                paths: string[];
                requirements: string[];
              };
              supersedes: string[];
              /** @enum {string} */
              status: 'proposed' | 'accepted' | 'superseded' | 'deprecated';
              date: string;
              motivates: string[];
              derivesFrom: {
                project: string;
                approval: string;
                by: string;
              } | null;
              key: string;
              repo: string;
              supersededBy: string | null;
              builtOn: string[];
            }[];
            next: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  moveDecision: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        decision: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @enum {string} */
          to: 'proposed' | 'accepted' | 'superseded' | 'deprecated';
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getGraph: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            nodes: {
              id: string;
              /** @enum {string} */
              type:
                | 'requirement'
                | 'decision'
                | 'approval'
                | 'task'
                | 'change'
                | 'commit'
                | 'file'
                | 'check';
              label: string;
              status: string | null;
            }[];
            edges: {
              from: string;
              /** @enum {string} */
              type:
                | 'serves'
                | 'depends_on'
                | 'follows'
                | 'affects'
                | 'supersedes'
                | 'motivates'
                | 'derives_from'
                | 'built_on'
                | 'delivers'
                | 'lands'
                | 'touches'
                | 'checks';
              to: string;
            }[];
            coverage: {
              id: string;
              text: string;
              observe?: string;
              /** @enum {string} */
              status: 'proven' | 'unchanged' | 'failed' | 'unproven';
              note: string | null;
              checks: {
                id: string;
                name: string;
                /**
                 * @description `proves`: it failed before the project, and passes now. `holds`: it is a `stays` check, and passes on both. `fails`: it fails now, or has begun to flicker. The rest prove nothing; `explanation` says why.
                 * @enum {string}
                 */
                verdict:
                  | 'proves'
                  | 'holds'
                  | 'fails'
                  | 'passed_before'
                  | 'failed_before'
                  | 'flaky'
                  | 'wrong'
                  | 'not_compared'
                  | 'not_run';
                explanation: string;
              }[];
              planned: string[];
              merged: string[];
              evidence: {
                criterion: string;
                met: boolean;
                evidence: string;
                task: string;
              }[];
            }[];
            passedOver?: {
              path: string;
              cause: string;
              repo: string;
            }[];
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listLandings: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        cursor?: string;
        limit?: number;
        task?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              project: string;
              repo: string;
              task: {
                id: string;
                title: string;
                agent: string | null;
              };
              commit: string;
              head: string | null;
              target: string;
              at: string;
              pull: {
                number: number;
                url: string;
              } | null;
              mergedByPerson: boolean;
              simulated: boolean;
              files: string[];
              requirements: {
                id: string;
                text: string;
                observe?: string;
                revision: number;
                now: string | null;
                proof: {
                  /** @enum {string} */
                  status: 'proven' | 'unchanged' | 'failed' | 'unproven';
                  note: string | null;
                  checks: {
                    id: string;
                    name: string;
                    /**
                     * @description `proves`: it failed before the project, and passes now. `holds`: it is a `stays` check, and passes on both. `fails`: it fails now, or has begun to flicker. The rest prove nothing; `explanation` says why.
                     * @enum {string}
                     */
                    verdict:
                      | 'proves'
                      | 'holds'
                      | 'fails'
                      | 'passed_before'
                      | 'failed_before'
                      | 'flaky'
                      | 'wrong'
                      | 'not_compared'
                      | 'not_run';
                    explanation: string;
                  }[];
                } | null;
              }[];
              mends?: {
                id: string;
                text: string;
                observe?: string;
                project: string;
                projectName: string;
              }[];
              request?: string;
              decisions: {
                id: string | null;
                path: string | null;
                /** @enum {string} */
                format: 'bloom' | 'madr' | 'adr-tools';
                title: string;
                context: string;
                decision: string;
                alternatives: string;
                consequences: string;
                affects: {
                  paths: string[];
                  requirements: string[];
                };
                supersedes: string[];
                /** @enum {string} */
                status: 'proposed' | 'accepted' | 'superseded' | 'deprecated';
                date: string;
                motivates: string[];
                derivesFrom: {
                  project: string;
                  approval: string;
                  by: string;
                } | null;
                key: string;
                repo: string;
                supersededBy: string | null;
                builtOn: string[];
              }[];
              review: {
                approved: boolean;
                summary: string;
                criteria: {
                  criterion: string;
                  met: boolean;
                  evidence: string;
                }[];
                findings: string[];
                edits?: {
                  path: string;
                  reason: string;
                  justified: boolean;
                }[];
                unread?: string[];
              } | null;
              specialists: {
                /** @enum {string} */
                role: 'architecture' | 'security' | 'qa';
                login?: string;
                /** @enum {string} */
                status: 'pending' | 'asked' | 'reviewed' | 'failed';
                summary: string;
                findings: {
                  text: string;
                  path?: string;
                  line?: number;
                }[];
              }[];
              approvals: {
                id: string;
                /** @enum {string} */
                what: 'prd' | 'plan' | 'design' | 'issue' | 'merge' | 'overrule';
                by: string;
                automatic: boolean;
                at: string;
              }[];
              followedBy: string[];
              revertedBy?: string;
              spentUsd: number;
              unpricedTokens: number;
            }[];
            next: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  why: {
    parameters: {
      query: {
        /** @description Include this position. */
        after?: number;
        /** @description A repo's real path, its URL, or its name. */
        repo?: string;
        /** @description Look among the repos of this project. */
        project?: string;
        /** @description From the repo's top. */
        path: string;
        /** @description Unset: the whole file. */
        line?: number;
        /** @description Read the file in this commit or branch. */
        revision?: string;
        /** @description Read it in this worktree of the repo. */
        checkout?: string;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            repo: string;
            path: string;
            line: number | null;
            text: string | null;
            reasons: {
              /** @enum {string} */
              kind:
                | 'task'
                | 'document'
                | 'outside'
                | 'uncommitted'
                | 'unmerged'
                | 'unseen'
                | 'unrecorded';
              lines: {
                from: number;
                to: number;
                origin: {
                  path: string;
                  line: number;
                };
              }[];
              commit: {
                commit: string;
                author: string;
                time: string;
                subject: string;
                trailers: {
                  project: string | null;
                  task: string | null;
                  change: string | null;
                  requirements: string[];
                };
              } | null;
              byTrailer: boolean;
              byLikeness?: boolean;
              project: {
                id: string;
                name: string;
                simulated: string[];
              } | null;
              landing: {
                project: string;
                repo: string;
                task: {
                  id: string;
                  title: string;
                  agent: string | null;
                };
                commit: string;
                head: string | null;
                target: string;
                at: string;
                pull: {
                  number: number;
                  url: string;
                } | null;
                mergedByPerson: boolean;
                simulated: boolean;
                files: string[];
                requirements: {
                  id: string;
                  text: string;
                  observe?: string;
                  revision: number;
                  now: string | null;
                  proof: {
                    /** @enum {string} */
                    status: 'proven' | 'unchanged' | 'failed' | 'unproven';
                    note: string | null;
                    checks: {
                      id: string;
                      name: string;
                      /**
                       * @description `proves`: it failed before the project, and passes now. `holds`: it is a `stays` check, and passes on both. `fails`: it fails now, or has begun to flicker. The rest prove nothing; `explanation` says why.
                       * @enum {string}
                       */
                      verdict:
                        | 'proves'
                        | 'holds'
                        | 'fails'
                        | 'passed_before'
                        | 'failed_before'
                        | 'flaky'
                        | 'wrong'
                        | 'not_compared'
                        | 'not_run';
                      explanation: string;
                    }[];
                  } | null;
                }[];
                mends?: {
                  id: string;
                  text: string;
                  observe?: string;
                  project: string;
                  projectName: string;
                }[];
                request?: string;
                decisions: {
                  id: string | null;
                  path: string | null;
                  /** @enum {string} */
                  format: 'bloom' | 'madr' | 'adr-tools';
                  title: string;
                  context: string;
                  decision: string;
                  alternatives: string;
                  consequences: string;
                  affects: {
                    paths: string[];
                    requirements: string[];
                  };
                  supersedes: string[];
                  /** @enum {string} */
                  status: 'proposed' | 'accepted' | 'superseded' | 'deprecated';
                  date: string;
                  motivates: string[];
                  derivesFrom: {
                    project: string;
                    approval: string;
                    by: string;
                  } | null;
                  key: string;
                  repo: string;
                  supersededBy: string | null;
                  builtOn: string[];
                }[];
                review: {
                  approved: boolean;
                  summary: string;
                  criteria: {
                    criterion: string;
                    met: boolean;
                    evidence: string;
                  }[];
                  findings: string[];
                  edits?: {
                    path: string;
                    reason: string;
                    justified: boolean;
                  }[];
                  unread?: string[];
                } | null;
                specialists: {
                  /** @enum {string} */
                  role: 'architecture' | 'security' | 'qa';
                  login?: string;
                  /** @enum {string} */
                  status: 'pending' | 'asked' | 'reviewed' | 'failed';
                  summary: string;
                  findings: {
                    text: string;
                    path?: string;
                    line?: number;
                  }[];
                }[];
                approvals: {
                  id: string;
                  /** @enum {string} */
                  what: 'prd' | 'plan' | 'design' | 'issue' | 'merge' | 'overrule';
                  by: string;
                  automatic: boolean;
                  at: string;
                }[];
                followedBy: string[];
                revertedBy?: string;
                spentUsd: number;
                unpricedTokens: number;
              } | null;
              replacements: {
                id: string | null;
                path: string | null;
                /** @enum {string} */
                format: 'bloom' | 'madr' | 'adr-tools';
                title: string;
                context: string;
                decision: string;
                alternatives: string;
                consequences: string;
                affects: {
                  paths: string[];
                  requirements: string[];
                };
                supersedes: string[];
                /** @enum {string} */
                status: 'proposed' | 'accepted' | 'superseded' | 'deprecated';
                date: string;
                motivates: string[];
                derivesFrom: {
                  project: string;
                  approval: string;
                  by: string;
                } | null;
                key: string;
                repo: string;
                supersededBy: string | null;
                builtOn: string[];
              }[];
            }[];
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listMessages: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              id: string;
              project: string;
              /** @enum {string} */
              author: 'owner' | 'product-owner' | 'bloom';
              by: string | null;
              text: string;
              question: string | null;
              time: string;
            }[];
            next: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  say: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          text: string;
          /** @description It cannot confirm archiving or deleting the project. */
          byTool?: boolean;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  streamProductOwner: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        /** @description false ends at the present. */
        follow?: 'true' | 'false';
        /** @description Last-Event-ID overrides this. */
        from?: 'start' | 'now';
        /** @description false leaves them out. */
        results?: 'true' | 'false';
        /** @description Only the entries of this call. */
        call?: string;
      };
      header?: {
        /** @description Resume after this event. */
        'last-event-id'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Server-sent events, each with this as its data */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'text/event-stream': {
            /** Format: date-time */
            time: string;
            source: string;
            attempt?: number;
            /** @enum {string} */
            kind:
              | 'prompt'
              | 'text'
              | 'thinking'
              | 'tool_call'
              | 'tool_result'
              | 'output'
              | 'notice'
              | 'media';
            tool?: string;
            call?: string;
            files?: string[];
            folder?: string;
            failed?: boolean;
            edits?: {
              path: string;
              before: string;
              after: string;
            }[];
            text: string;
            /** @description On a `tool_call` of the Product Owner, the Designer, the reviewer or a specialist. */
            step?: {
              /** @description As in "Read src/a.js 1–80". */
              done: string;
              /** @description As in "reading src/a.js 1–80". */
              doing: string;
            };
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  requestDraft: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @enum {string} */
          purpose: 'refine_prd' | 'refine_plan' | 'plan' | 'generate';
          files: {
            prd: string;
            plan: string;
            tasks: string;
            guidance: string;
            references: {
              path: string;
              text: string;
            }[];
            /** @description PNG, JPEG, GIF or WebP. */
            images?: {
              path: string;
              /** Format: byte */
              base64: string;
            }[];
          };
          conversation: {
            /** @enum {string} */
            author: 'owner' | 'product-owner' | 'bloom';
            text: string;
          }[];
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
            draft: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getDraft: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
      };
      header?: never;
      path: {
        id: string;
        draft: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: string;
            /** @enum {string} */
            status: 'writing' | 'written' | 'failed';
            draft: {
              reply: string;
              document: string | null;
              tasks:
                | {
                    id: string;
                    title: string;
                    /** @default  */
                    instructions: string;
                    /** @default [] */
                    acceptanceCriteria: string[];
                    /** @default [] */
                    dependsOn: string[];
                    /** @default feature */
                    kind: string;
                    /** @default [] */
                    requirements: string[];
                    /** @default [] */
                    paths: string[];
                    milestone?: string;
                    phase?: string;
                    /**
                     * @default agent
                     * @enum {string}
                     */
                    doneBy: 'agent' | 'person' | 'group';
                    parent?: string;
                    repo?: string;
                    base?: string;
                    branch?: string;
                    mergeInto?: string;
                    openPr?: boolean;
                    agent?: string;
                    agentName?: string;
                    /** @default false */
                    checkpoint: boolean;
                    /** @default [] */
                    steps: {
                      id: string;
                      instruction: string;
                    }[];
                    validatedBy?: string;
                    follows?: string;
                    failsFirst?: boolean;
                  }[]
                | null;
            } | null;
            problem: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listTasks: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        cursor?: string;
        limit?: number;
        status?:
          | 'todo'
          | 'ready_for_agent'
          | 'assigned'
          | 'in_progress'
          | 'done'
          | 'blocked'
          | 'cancelled';
        /** @description As it was at this position or time. */
        at?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              id: string;
              project: string;
              title: string;
              order: number;
              /** @enum {string} */
              status:
                | 'todo'
                | 'ready_for_agent'
                | 'assigned'
                | 'in_progress'
                | 'done'
                | 'blocked'
                | 'cancelled';
              stage: ('working' | 'verifying' | 'in_review' | 'awaiting_client' | 'merging') | null;
              waitingFor: string | null;
              dependsOn: string[];
              attempts: number;
              notes: {
                text: string;
                author: string;
                time: string;
              }[];
              branch: string | null;
              targets: string[];
              spec: {
                id: string;
                title: string;
                /** @default  */
                instructions: string;
                /** @default [] */
                acceptanceCriteria: string[];
                /** @default [] */
                dependsOn: string[];
                /** @default feature */
                kind: string;
                /** @default [] */
                requirements: string[];
                /** @default [] */
                paths: string[];
                milestone?: string;
                phase?: string;
                /**
                 * @default agent
                 * @enum {string}
                 */
                doneBy: 'agent' | 'person' | 'group';
                parent?: string;
                repo?: string;
                base?: string;
                branch?: string;
                mergeInto?: string;
                openPr?: boolean;
                agent?: string;
                agentName?: string;
                /** @default false */
                checkpoint: boolean;
                /** @default [] */
                steps: {
                  id: string;
                  instruction: string;
                }[];
                validatedBy?: string;
                follows?: string;
                failsFirst?: boolean;
              };
              agent: string | null;
              simulated: boolean;
              workspace: string | null;
              session: string | null;
              summary: string;
              caveats: string[];
              work: {
                base: string;
                head: string;
                verified: boolean;
                reviewed: boolean;
                refusal: string | null;
                allowed: string[];
              } | null;
              feedback: {
                reason: string;
                text: string;
              }[];
              reviews: {
                approved: boolean;
                summary: string;
                criteria: {
                  criterion: string;
                  met: boolean;
                  evidence: string;
                }[];
                findings: string[];
                edits?: {
                  path: string;
                  reason: string;
                  justified: boolean;
                }[];
                unread?: string[];
              }[];
              specialists: {
                /** @enum {string} */
                role: 'architecture' | 'security' | 'qa';
                login?: string;
                /** @enum {string} */
                status: 'pending' | 'asked' | 'reviewed' | 'failed';
                summary: string;
                findings: {
                  text: string;
                  path?: string;
                  line?: number;
                }[];
              }[];
              design: {
                points: string[];
                studies: {
                  id: string;
                  name: string;
                  summary: string;
                  answers: string[];
                  wireframe: string;
                  scene: {
                    objects: {
                      /** @enum {string} */
                      shape: 'cube' | 'sphere' | 'cylinder' | 'cone' | 'torus' | 'plane';
                      position: number[];
                      size: number[];
                      rotation: number[];
                      colour: string;
                    }[];
                  } | null;
                }[];
                recommended: string;
                reason: string;
                hash: string;
                chosen: string | null;
                surfaces: {
                  /** @enum {string} */
                  surface: 'ux_preview' | 'asset_render';
                  /** @enum {string} */
                  status: 'pending' | 'shown' | 'failed';
                  pictures: {
                    title: string;
                    study: string | null;
                    image: {
                      name: string;
                      size: number;
                    };
                    url: string | null;
                  }[];
                  note: string;
                }[];
              } | null;
              issue: {
                number: number;
                url: string;
              } | null;
              pullRequest: {
                number: number;
                url: string;
                /** @enum {string} */
                state: 'open' | 'closed' | 'merged';
              } | null;
              needsAttention: boolean;
              lastActivityAt: string | null;
              verification: {
                outcome: string;
                output: string;
              } | null;
              duty: ('deliver' | 'catch_up' | 'feedback') | null;
              revertedBy: string | null;
              commit: string | null;
              spentUsd: number;
              startedAt: string | null;
              completedAt: string | null;
            }[];
            next: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getTask: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        /** @description As it was at this position or time. */
        at?: string;
      };
      header?: never;
      path: {
        id: string;
        task: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: string;
            project: string;
            title: string;
            order: number;
            /** @enum {string} */
            status:
              | 'todo'
              | 'ready_for_agent'
              | 'assigned'
              | 'in_progress'
              | 'done'
              | 'blocked'
              | 'cancelled';
            stage: ('working' | 'verifying' | 'in_review' | 'awaiting_client' | 'merging') | null;
            waitingFor: string | null;
            dependsOn: string[];
            attempts: number;
            notes: {
              text: string;
              author: string;
              time: string;
            }[];
            branch: string | null;
            targets: string[];
            spec: {
              id: string;
              title: string;
              /** @default  */
              instructions: string;
              /** @default [] */
              acceptanceCriteria: string[];
              /** @default [] */
              dependsOn: string[];
              /** @default feature */
              kind: string;
              /** @default [] */
              requirements: string[];
              /** @default [] */
              paths: string[];
              milestone?: string;
              phase?: string;
              /**
               * @default agent
               * @enum {string}
               */
              doneBy: 'agent' | 'person' | 'group';
              parent?: string;
              repo?: string;
              base?: string;
              branch?: string;
              mergeInto?: string;
              openPr?: boolean;
              agent?: string;
              agentName?: string;
              /** @default false */
              checkpoint: boolean;
              /** @default [] */
              steps: {
                id: string;
                instruction: string;
              }[];
              validatedBy?: string;
              follows?: string;
              failsFirst?: boolean;
            };
            agent: string | null;
            simulated: boolean;
            workspace: string | null;
            session: string | null;
            summary: string;
            caveats: string[];
            work: {
              base: string;
              head: string;
              verified: boolean;
              reviewed: boolean;
              refusal: string | null;
              allowed: string[];
            } | null;
            feedback: {
              reason: string;
              text: string;
            }[];
            reviews: {
              approved: boolean;
              summary: string;
              criteria: {
                criterion: string;
                met: boolean;
                evidence: string;
              }[];
              findings: string[];
              edits?: {
                path: string;
                reason: string;
                justified: boolean;
              }[];
              unread?: string[];
            }[];
            specialists: {
              /** @enum {string} */
              role: 'architecture' | 'security' | 'qa';
              login?: string;
              /** @enum {string} */
              status: 'pending' | 'asked' | 'reviewed' | 'failed';
              summary: string;
              findings: {
                text: string;
                path?: string;
                line?: number;
              }[];
            }[];
            design: {
              points: string[];
              studies: {
                id: string;
                name: string;
                summary: string;
                answers: string[];
                wireframe: string;
                scene: {
                  objects: {
                    /** @enum {string} */
                    shape: 'cube' | 'sphere' | 'cylinder' | 'cone' | 'torus' | 'plane';
                    position: number[];
                    size: number[];
                    rotation: number[];
                    colour: string;
                  }[];
                } | null;
              }[];
              recommended: string;
              reason: string;
              hash: string;
              chosen: string | null;
              surfaces: {
                /** @enum {string} */
                surface: 'ux_preview' | 'asset_render';
                /** @enum {string} */
                status: 'pending' | 'shown' | 'failed';
                pictures: {
                  title: string;
                  study: string | null;
                  image: {
                    name: string;
                    size: number;
                  };
                  url: string | null;
                }[];
                note: string;
              }[];
            } | null;
            issue: {
              number: number;
              url: string;
            } | null;
            pullRequest: {
              number: number;
              url: string;
              /** @enum {string} */
              state: 'open' | 'closed' | 'merged';
            } | null;
            needsAttention: boolean;
            lastActivityAt: string | null;
            verification: {
              outcome: string;
              output: string;
            } | null;
            duty: ('deliver' | 'catch_up' | 'feedback') | null;
            revertedBy: string | null;
            commit: string | null;
            spentUsd: number;
            startedAt: string | null;
            completedAt: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  assignTask: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        task: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          agent: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  finishTask: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        task: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          summary?: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  blockTask: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        task: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          reason?: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  addNote: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        task: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          text: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  sendReview: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        task: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          text: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  resetTask: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        task: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': Record<string, never>;
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  cancelTask: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        task: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': Record<string, never>;
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  revertTask: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        task: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': Record<string, never>;
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getDiff: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
      };
      header?: never;
      path: {
        id: string;
        task: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            base: string | null;
            /** @description Null, with an empty patch, before there is work. */
            head: string | null;
            patch: string;
            /** @description The patch is only the first 2 MiB. */
            cut: boolean;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getWireframe: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        /** @description Ignored: it gives revised studies a new address. */
        hash?: string;
      };
      header?: never;
      path: {
        id: string;
        task: string;
        study: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'image/svg+xml': string;
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getPicture: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
      };
      header?: never;
      path: {
        id: string;
        task: string;
        picture: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'image/png': string;
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  streamTranscript: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        /** @description false ends at the present. */
        follow?: 'true' | 'false';
        /** @description Last-Event-ID overrides this. */
        from?: 'start' | 'now';
      };
      header?: {
        /** @description Resume after this event. */
        'last-event-id'?: string;
      };
      path: {
        id: string;
        task: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Server-sent events, each with this as its data */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'text/event-stream': {
            /** Format: date-time */
            time: string;
            source: string;
            attempt?: number;
            /** @enum {string} */
            kind:
              | 'prompt'
              | 'text'
              | 'thinking'
              | 'tool_call'
              | 'tool_result'
              | 'output'
              | 'notice'
              | 'media';
            tool?: string;
            call?: string;
            files?: string[];
            folder?: string;
            failed?: boolean;
            edits?: {
              path: string;
              before: string;
              after: string;
            }[];
            text: string;
            /** @description On a `tool_call` of the Product Owner, the Designer, the reviewer or a specialist. */
            step?: {
              /** @description As in "Read src/a.js 1–80". */
              done: string;
              /** @description As in "reading src/a.js 1–80". */
              doing: string;
            };
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  streamLog: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        /** @description false ends at the present. */
        follow?: 'true' | 'false';
        /** @description Last-Event-ID overrides this. */
        from?: 'start' | 'now';
      };
      header?: {
        /** @description Resume after this event. */
        'last-event-id'?: string;
      };
      path: {
        id: string;
        log: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Server-sent events, each with this as its data */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'text/event-stream': {
            /** Format: date-time */
            time: string;
            source: string;
            attempt?: number;
            /** @enum {string} */
            kind:
              | 'prompt'
              | 'text'
              | 'thinking'
              | 'tool_call'
              | 'tool_result'
              | 'output'
              | 'notice'
              | 'media';
            tool?: string;
            call?: string;
            files?: string[];
            folder?: string;
            failed?: boolean;
            edits?: {
              path: string;
              before: string;
              after: string;
            }[];
            text: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listAllQuestions: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        cursor?: string;
        limit?: number;
        status?: 'open' | 'all';
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              id: string;
              project: string;
              /** @enum {string} */
              type: 'yes_no' | 'choice' | 'open' | 'approval' | 'permission' | 'todo';
              purpose: string;
              text: string;
              choices: string[];
              task: string | null;
              workspace: string | null;
              session: string | null;
              rules: string[];
              forOwner: boolean;
              ownersChoices: string[];
              document: string | null;
              askedBy: string;
              byAgent: boolean;
              askedAt: string;
              /** @enum {string} */
              status: 'open' | 'answered' | 'withdrawn';
              answer: string | null;
              answeredBy: string | null;
            }[];
            next: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listQuestions: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        cursor?: string;
        limit?: number;
        status?: 'open' | 'all';
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              id: string;
              project: string;
              /** @enum {string} */
              type: 'yes_no' | 'choice' | 'open' | 'approval' | 'permission' | 'todo';
              purpose: string;
              text: string;
              choices: string[];
              task: string | null;
              workspace: string | null;
              session: string | null;
              rules: string[];
              forOwner: boolean;
              ownersChoices: string[];
              document: string | null;
              askedBy: string;
              byAgent: boolean;
              askedAt: string;
              /** @enum {string} */
              status: 'open' | 'answered' | 'withdrawn';
              answer: string | null;
              answeredBy: string | null;
            }[];
            next: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  ask: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          agent: string;
          text: string;
          task?: string;
          /**
           * @default open
           * @enum {string}
           */
          type?: 'yes_no' | 'choice' | 'open';
          /** @default [] */
          choices?: string[];
          /** @enum {string} */
          onYes?:
            | 'todo'
            | 'ready_for_agent'
            | 'assigned'
            | 'in_progress'
            | 'done'
            | 'blocked'
            | 'cancelled';
          /** @enum {string} */
          onNo?:
            | 'todo'
            | 'ready_for_agent'
            | 'assigned'
            | 'in_progress'
            | 'done'
            | 'blocked'
            | 'cancelled';
          hosts?: string[];
          /** @default false */
          wait?: boolean;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
            question: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getQuestion: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
      };
      header?: never;
      path: {
        id: string;
        question: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: string;
            project: string;
            /** @enum {string} */
            type: 'yes_no' | 'choice' | 'open' | 'approval' | 'permission' | 'todo';
            purpose: string;
            text: string;
            choices: string[];
            task: string | null;
            workspace: string | null;
            session: string | null;
            rules: string[];
            forOwner: boolean;
            ownersChoices: string[];
            document: string | null;
            askedBy: string;
            byAgent: boolean;
            askedAt: string;
            /** @enum {string} */
            status: 'open' | 'answered' | 'withdrawn';
            answer: string | null;
            answeredBy: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  answer: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        question: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          text: string;
          /** @description Its words then become no lesson that binds. */
          byTool?: boolean;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  answerTogether: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          answers: {
            question: string;
            text: string;
          }[];
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  streamEvents: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        /** @description false ends at the present. */
        follow?: 'true' | 'false';
        /** @description Last-Event-ID overrides this. */
        from?: 'start' | 'now';
      };
      header?: {
        /** @description Resume after this event. */
        'last-event-id'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Server-sent events, each with this as its data */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'text/event-stream': {
            position: number;
            id: string;
            aggregate: string;
            type: string;
            version: number;
            time: string;
            actor:
              | {
                  /** @enum {string} */
                  kind: 'person';
                  id: string;
                }
              | {
                  /** @enum {string} */
                  kind: 'agent';
                  id: string;
                  task: string;
                  attempt: number;
                  job: string;
                }
              | {
                  /** @enum {string} */
                  kind: 'service';
                  id: string;
                };
            causedBy: string;
            data: unknown;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  streamAllEvents: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        /** @description false ends at the present. */
        follow?: 'true' | 'false';
        /** @description Last-Event-ID overrides this. */
        from?: 'start' | 'now';
        /** @description true adds an event of the type `lost`, with `project` and `position`, when you can no longer read a project. */
        losses?: 'true' | 'false';
      };
      header?: {
        /** @description Resume after this event. */
        'last-event-id'?: string;
      };
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Server-sent events, each with this as its data */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'text/event-stream': {
            position: number;
            id: string;
            aggregate: string;
            type: string;
            version: number;
            time: string;
            actor:
              | {
                  /** @enum {string} */
                  kind: 'person';
                  id: string;
                }
              | {
                  /** @enum {string} */
                  kind: 'agent';
                  id: string;
                  task: string;
                  attempt: number;
                  job: string;
                }
              | {
                  /** @enum {string} */
                  kind: 'service';
                  id: string;
                };
            causedBy: string;
            data: unknown;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  rebuild: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': Record<string, never>;
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
            events: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  preflight: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @enum {string} */
          provider?: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
          model?: string;
          settings?: {
            models?: {
              [key: string]: {
                /** @enum {string} */
                provider?: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                model: string;
              };
            };
            /** @enum {string} */
            runtime?: 'builtin' | 'openclaw_pilot';
            defaultAgent?: string;
            agents?: {
              [key: string]:
                | {
                    /** @enum {string} */
                    kind: 'claude-code';
                    model?: string;
                  }
                | {
                    /** @enum {string} */
                    kind: 'simulator';
                  }
                | {
                    /** @enum {string} */
                    kind: 'command';
                    argv: string[];
                    grants?: {
                      /** @default [] */
                      env?: string[];
                      /** @default [] */
                      read?: string[];
                      /** @default [] */
                      write?: string[];
                      network?: string[];
                    };
                  }
                | {
                    /** @enum {string} */
                    kind: 'acp';
                    argv: string[];
                    mode?: string;
                    grants?: {
                      /** @default [] */
                      env?: string[];
                      /** @default [] */
                      read?: string[];
                      /** @default [] */
                      write?: string[];
                      network?: string[];
                    };
                  };
            };
            tester?: string;
            maxAgents?: number;
            /** @enum {string} */
            review?: 'auto' | 'product-owner' | 'none';
            /** @enum {string} */
            merge?: 'auto' | 'manual';
            /** @enum {string} */
            deliver?: 'tasks' | 'feature';
            maxAttempts?: number;
            maxReviewRounds?: number;
            maxAcceptanceRounds?: number;
            verifyRetries?: number;
            verifyTimeoutMinutes?: number;
            taskTimeoutMinutes?: number;
            stallMinutes?: number;
            budgetUsd?: number;
            dailyBudgetUsd?: number;
            budgetTokens?: number;
            prices?: {
              [key: string]: {
                input: number;
                output: number;
                cacheRead?: number;
                cacheWrite?: number;
                cacheWrite1h?: number;
              };
            };
            timezone?: string;
            autoApprove?: boolean;
            pushToRemote?: boolean;
            autoCleanupMerged?: boolean;
            collaborators?: {
              name: string;
              /** @enum {string} */
              role: 'engineer' | 'designer' | 'reviewer';
              /** @default 1 */
              capacity?: number;
            }[];
            specialists?: {
              /** @enum {string} */
              role: 'architecture' | 'security' | 'qa';
              login?: string;
            }[];
            clientApprovalKinds?: string[];
            designSurfaces?: ('ux_preview' | 'asset_render')[];
            checksGraceSeconds?: number;
            proactive?: boolean;
            quietHours?: string;
            nudgeHours?: number;
            attentionHours?: number;
            digestHours?: number;
          };
          /** @description What the caller's own files say. The CLI sends it. */
          shell?: {
            own: {
              /** @enum {string} */
              provider?: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
              model?: string;
              settings?: {
                models?: {
                  [key: string]: {
                    /** @enum {string} */
                    provider?:
                      'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                    model: string;
                  };
                };
                /** @enum {string} */
                runtime?: 'builtin' | 'openclaw_pilot';
                defaultAgent?: string;
                agents?: {
                  [key: string]:
                    | {
                        /** @enum {string} */
                        kind: 'claude-code';
                        model?: string;
                      }
                    | {
                        /** @enum {string} */
                        kind: 'simulator';
                      }
                    | {
                        /** @enum {string} */
                        kind: 'command';
                        argv: string[];
                        grants?: {
                          /** @default [] */
                          env?: string[];
                          /** @default [] */
                          read?: string[];
                          /** @default [] */
                          write?: string[];
                          network?: string[];
                        };
                      }
                    | {
                        /** @enum {string} */
                        kind: 'acp';
                        argv: string[];
                        mode?: string;
                        grants?: {
                          /** @default [] */
                          env?: string[];
                          /** @default [] */
                          read?: string[];
                          /** @default [] */
                          write?: string[];
                          network?: string[];
                        };
                      };
                };
                tester?: string;
                maxAgents?: number;
                /** @enum {string} */
                review?: 'auto' | 'product-owner' | 'none';
                /** @enum {string} */
                merge?: 'auto' | 'manual';
                /** @enum {string} */
                deliver?: 'tasks' | 'feature';
                maxAttempts?: number;
                maxReviewRounds?: number;
                maxAcceptanceRounds?: number;
                verifyRetries?: number;
                verifyTimeoutMinutes?: number;
                taskTimeoutMinutes?: number;
                stallMinutes?: number;
                budgetUsd?: number;
                dailyBudgetUsd?: number;
                budgetTokens?: number;
                prices?: {
                  [key: string]: {
                    input: number;
                    output: number;
                    cacheRead?: number;
                    cacheWrite?: number;
                    cacheWrite1h?: number;
                  };
                };
                timezone?: string;
                autoApprove?: boolean;
                pushToRemote?: boolean;
                autoCleanupMerged?: boolean;
                collaborators?: {
                  name: string;
                  /** @enum {string} */
                  role: 'engineer' | 'designer' | 'reviewer';
                  /** @default 1 */
                  capacity?: number;
                }[];
                specialists?: {
                  /** @enum {string} */
                  role: 'architecture' | 'security' | 'qa';
                  login?: string;
                }[];
                clientApprovalKinds?: string[];
                designSurfaces?: ('ux_preview' | 'asset_render')[];
                checksGraceSeconds?: number;
                proactive?: boolean;
                quietHours?: string;
                nudgeHours?: number;
                attentionHours?: number;
                digestHours?: number;
              };
            };
            root?: {
              path: string;
              choices: {
                /** @enum {string} */
                provider?: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                model?: string;
                settings?: {
                  models?: {
                    [key: string]: {
                      /** @enum {string} */
                      provider?:
                        'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                      model: string;
                    };
                  };
                  /** @enum {string} */
                  runtime?: 'builtin' | 'openclaw_pilot';
                  defaultAgent?: string;
                  agents?: {
                    [key: string]:
                      | {
                          /** @enum {string} */
                          kind: 'claude-code';
                          model?: string;
                        }
                      | {
                          /** @enum {string} */
                          kind: 'simulator';
                        }
                      | {
                          /** @enum {string} */
                          kind: 'command';
                          argv: string[];
                          grants?: {
                            /** @default [] */
                            env?: string[];
                            /** @default [] */
                            read?: string[];
                            /** @default [] */
                            write?: string[];
                            network?: string[];
                          };
                        }
                      | {
                          /** @enum {string} */
                          kind: 'acp';
                          argv: string[];
                          mode?: string;
                          grants?: {
                            /** @default [] */
                            env?: string[];
                            /** @default [] */
                            read?: string[];
                            /** @default [] */
                            write?: string[];
                            network?: string[];
                          };
                        };
                  };
                  tester?: string;
                  maxAgents?: number;
                  /** @enum {string} */
                  review?: 'auto' | 'product-owner' | 'none';
                  /** @enum {string} */
                  merge?: 'auto' | 'manual';
                  /** @enum {string} */
                  deliver?: 'tasks' | 'feature';
                  maxAttempts?: number;
                  maxReviewRounds?: number;
                  maxAcceptanceRounds?: number;
                  verifyRetries?: number;
                  verifyTimeoutMinutes?: number;
                  taskTimeoutMinutes?: number;
                  stallMinutes?: number;
                  budgetUsd?: number;
                  dailyBudgetUsd?: number;
                  budgetTokens?: number;
                  prices?: {
                    [key: string]: {
                      input: number;
                      output: number;
                      cacheRead?: number;
                      cacheWrite?: number;
                      cacheWrite1h?: number;
                    };
                  };
                  timezone?: string;
                  autoApprove?: boolean;
                  pushToRemote?: boolean;
                  autoCleanupMerged?: boolean;
                  collaborators?: {
                    name: string;
                    /** @enum {string} */
                    role: 'engineer' | 'designer' | 'reviewer';
                    /** @default 1 */
                    capacity?: number;
                  }[];
                  specialists?: {
                    /** @enum {string} */
                    role: 'architecture' | 'security' | 'qa';
                    login?: string;
                  }[];
                  clientApprovalKinds?: string[];
                  designSurfaces?: ('ux_preview' | 'asset_render')[];
                  checksGraceSeconds?: number;
                  proactive?: boolean;
                  quietHours?: string;
                  nudgeHours?: number;
                  attentionHours?: number;
                  digestHours?: number;
                };
              };
              listsRepo: boolean;
            };
          };
          repo: {
            name: string;
            subfolder?: string;
            into?: string;
            setup?: string;
            setupInputs?: string[];
            verify?: string;
            copy?: string[];
            grants?: {
              /** @default [] */
              env?: string[];
              /** @default [] */
              read?: string[];
              /** @default [] */
              write?: string[];
              network?: string[];
            };
            remote?: string;
            /** @enum {string} */
            mergeStyle?: 'merge' | 'squash';
            path: string;
            url?: string;
            github?: string;
          };
          run?: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            run: string;
            repo: string;
            branch: string;
            behind: {
              branch: string;
              upstream: string;
              commit: string;
              commits: number;
              ahead: number;
              obstacle?: string;
            } | null;
            result: {
              setup: string | null;
              verify: string | null;
              guessed: string[];
              remembered?: string[];
              sandboxed: boolean;
              verification: {
                commit: string;
                tree: string;
                /** @enum {string} */
                outcome: 'passed' | 'flaky' | 'failed' | 'empty';
                remembered: boolean;
                output: string;
                printed?: {
                  name: string;
                  size: number;
                };
                cause?: {
                  /** @enum {string} */
                  step: 'setup' | 'verify';
                  /** @enum {string} */
                  kind:
                    | 'missing_program'
                    | 'hidden_path'
                    | 'uncommitted_file'
                    | 'registry'
                    | 'network'
                    | 'timeout'
                    | 'failing_tests'
                    | 'unknown';
                  text: string;
                  remedy?: {
                    setup?: string;
                    verify?: string;
                    grants?: {
                      /** @default [] */
                      env: string[];
                      /** @default [] */
                      read: string[];
                      /** @default [] */
                      write: string[];
                      network?: string[];
                    };
                  };
                };
                baseRed: boolean;
                made?: string[];
                editedTests?: {
                  files: string[];
                  count: number;
                  failure?: string;
                };
                onBase?: {
                  files: string[];
                  count: number;
                  failure?: string;
                };
                passedWith?: {
                  setup?: string;
                  verify: string;
                };
                terms?: string;
              } | null;
            } | null;
            warnings: string[];
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getReadiness: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            provider:
              ('anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake') | null;
            problems: string[];
            warnings: string[];
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  streamStory: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        /** @description false ends at the present. */
        follow?: 'true' | 'false';
        /** @description Last-Event-ID overrides this. */
        from?: 'start' | 'now';
      };
      header?: {
        /** @description Resume after this event. */
        'last-event-id'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Server-sent events, each with this as its data */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'text/event-stream': {
            id: string;
            position: number;
            time: string;
            /** @enum {string} */
            tone: 'plain' | 'good' | 'warning' | 'bad';
            sentence: (
              | string
              | {
                  /** @enum {string} */
                  kind:
                    | 'person'
                    | 'task'
                    | 'requirement'
                    | 'decision'
                    | 'prd'
                    | 'commit'
                    | 'workspace'
                    | 'url';
                  id: string;
                  text: string;
                  repo?: string;
                }
            )[];
            reason?: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listCommits: {
    parameters: {
      query?: {
        cursor?: number;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              repo: string;
              commit: string;
              /** @description Its first 4,000 characters. Null where the repo no longer has the commit. */
              message: string | null;
            }[];
            next: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getReport: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            project: string;
            name: string;
            title: string;
            /** @enum {string} */
            status: 'planning' | 'building' | 'paused' | 'done' | 'reverted' | 'idle' | 'archived';
            headline: string;
            requirements: {
              id: string;
              text: string;
              observe?: string;
              /** @enum {string} */
              status: 'proven' | 'unchanged' | 'failed' | 'unproven';
              note: string | null;
              checks: {
                id: string;
                name: string;
                content: {
                  name: string;
                  size: number;
                };
                stays: boolean;
                by: string;
                byOwner: boolean;
                /**
                 * @description `proves`: it failed before the project, and passes now. `holds`: it is a `stays` check, and passes on both. `fails`: it fails now, or has begun to flicker. The rest prove nothing; `explanation` says why.
                 * @enum {string}
                 */
                verdict:
                  | 'proves'
                  | 'holds'
                  | 'fails'
                  | 'passed_before'
                  | 'failed_before'
                  | 'flaky'
                  | 'wrong'
                  | 'not_compared'
                  | 'not_run';
                explanation: string;
                standing: boolean;
                runsAgain: boolean;
                before: {
                  commit: string;
                  /** @enum {string} */
                  outcome: 'passed' | 'failed' | 'flaky';
                  output: string;
                  addedLines?: number;
                  files: {
                    name: string;
                    content: {
                      name: string;
                      size: number;
                    };
                  }[];
                } | null;
                now: {
                  commit: string;
                  /** @enum {string} */
                  outcome: 'passed' | 'failed' | 'flaky';
                  output: string;
                  addedLines?: number;
                  files: {
                    name: string;
                    content: {
                      name: string;
                      size: number;
                    };
                  }[];
                } | null;
              }[];
            }[];
            earlier: {
              count: number;
              failed: {
                id: string;
                text: string;
                observe?: string;
                /** @enum {string} */
                status: 'proven' | 'unchanged' | 'failed' | 'unproven';
                note: string | null;
                checks: {
                  id: string;
                  name: string;
                  content: {
                    name: string;
                    size: number;
                  };
                  stays: boolean;
                  by: string;
                  byOwner: boolean;
                  /**
                   * @description `proves`: it failed before the project, and passes now. `holds`: it is a `stays` check, and passes on both. `fails`: it fails now, or has begun to flicker. The rest prove nothing; `explanation` says why.
                   * @enum {string}
                   */
                  verdict:
                    | 'proves'
                    | 'holds'
                    | 'fails'
                    | 'passed_before'
                    | 'failed_before'
                    | 'flaky'
                    | 'wrong'
                    | 'not_compared'
                    | 'not_run';
                  explanation: string;
                  standing: boolean;
                  runsAgain: boolean;
                  before: {
                    commit: string;
                    /** @enum {string} */
                    outcome: 'passed' | 'failed' | 'flaky';
                    output: string;
                    addedLines?: number;
                    files: {
                      name: string;
                      content: {
                        name: string;
                        size: number;
                      };
                    }[];
                  } | null;
                  now: {
                    commit: string;
                    /** @enum {string} */
                    outcome: 'passed' | 'failed' | 'flaky';
                    output: string;
                    addedLines?: number;
                    files: {
                      name: string;
                      content: {
                        name: string;
                        size: number;
                      };
                    }[];
                  } | null;
                }[];
                project: string;
                projectName: string;
              }[];
            };
            checking: {
              running: boolean;
              branch: string | null;
              commit: string | null;
              problem: string | null;
            };
            caveats: {
              task: string;
              text: string;
            }[];
            howToTry: string;
            spentUsd: number;
            unpricedTokens: number;
            questions: {
              id: string;
              text: string;
            }[];
            simulated: string[];
            text: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listReports: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              project: string;
              name: string;
              title: string;
              /** @enum {string} */
              status:
                'planning' | 'building' | 'paused' | 'done' | 'reverted' | 'idle' | 'archived';
              headline: string;
              requirements: {
                id: string;
                text: string;
                observe?: string;
                /** @enum {string} */
                status: 'proven' | 'unchanged' | 'failed' | 'unproven';
                note: string | null;
                checks: {
                  id: string;
                  name: string;
                  content: {
                    name: string;
                    size: number;
                  };
                  stays: boolean;
                  by: string;
                  byOwner: boolean;
                  /**
                   * @description `proves`: it failed before the project, and passes now. `holds`: it is a `stays` check, and passes on both. `fails`: it fails now, or has begun to flicker. The rest prove nothing; `explanation` says why.
                   * @enum {string}
                   */
                  verdict:
                    | 'proves'
                    | 'holds'
                    | 'fails'
                    | 'passed_before'
                    | 'failed_before'
                    | 'flaky'
                    | 'wrong'
                    | 'not_compared'
                    | 'not_run';
                  explanation: string;
                  standing: boolean;
                  runsAgain: boolean;
                  before: {
                    commit: string;
                    /** @enum {string} */
                    outcome: 'passed' | 'failed' | 'flaky';
                    output: string;
                    addedLines?: number;
                    files: {
                      name: string;
                      content: {
                        name: string;
                        size: number;
                      };
                    }[];
                  } | null;
                  now: {
                    commit: string;
                    /** @enum {string} */
                    outcome: 'passed' | 'failed' | 'flaky';
                    output: string;
                    addedLines?: number;
                    files: {
                      name: string;
                      content: {
                        name: string;
                        size: number;
                      };
                    }[];
                  } | null;
                }[];
              }[];
              earlier: {
                count: number;
                failed: {
                  id: string;
                  text: string;
                  observe?: string;
                  /** @enum {string} */
                  status: 'proven' | 'unchanged' | 'failed' | 'unproven';
                  note: string | null;
                  checks: {
                    id: string;
                    name: string;
                    content: {
                      name: string;
                      size: number;
                    };
                    stays: boolean;
                    by: string;
                    byOwner: boolean;
                    /**
                     * @description `proves`: it failed before the project, and passes now. `holds`: it is a `stays` check, and passes on both. `fails`: it fails now, or has begun to flicker. The rest prove nothing; `explanation` says why.
                     * @enum {string}
                     */
                    verdict:
                      | 'proves'
                      | 'holds'
                      | 'fails'
                      | 'passed_before'
                      | 'failed_before'
                      | 'flaky'
                      | 'wrong'
                      | 'not_compared'
                      | 'not_run';
                    explanation: string;
                    standing: boolean;
                    runsAgain: boolean;
                    before: {
                      commit: string;
                      /** @enum {string} */
                      outcome: 'passed' | 'failed' | 'flaky';
                      output: string;
                      addedLines?: number;
                      files: {
                        name: string;
                        content: {
                          name: string;
                          size: number;
                        };
                      }[];
                    } | null;
                    now: {
                      commit: string;
                      /** @enum {string} */
                      outcome: 'passed' | 'failed' | 'flaky';
                      output: string;
                      addedLines?: number;
                      files: {
                        name: string;
                        content: {
                          name: string;
                          size: number;
                        };
                      }[];
                    } | null;
                  }[];
                  project: string;
                  projectName: string;
                }[];
              };
              checking: {
                running: boolean;
                branch: string | null;
                commit: string | null;
                problem: string | null;
              };
              caveats: {
                task: string;
                text: string;
              }[];
              howToTry: string;
              spentUsd: number;
              unpricedTokens: number;
              questions: {
                id: string;
                text: string;
              }[];
              simulated: string[];
              text: string;
            }[];
            next: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getCheckFile: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
      };
      header?: never;
      path: {
        id: string;
        hash: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/octet-stream': string;
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  streamTester: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        /** @description false ends at the present. */
        follow?: 'true' | 'false';
        /** @description Last-Event-ID overrides this. */
        from?: 'start' | 'now';
      };
      header?: {
        /** @description Resume after this event. */
        'last-event-id'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Server-sent events, each with this as its data */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'text/event-stream': {
            /** Format: date-time */
            time: string;
            source: string;
            attempt?: number;
            /** @enum {string} */
            kind:
              | 'prompt'
              | 'text'
              | 'thinking'
              | 'tool_call'
              | 'tool_result'
              | 'output'
              | 'notice'
              | 'media';
            tool?: string;
            call?: string;
            files?: string[];
            folder?: string;
            failed?: boolean;
            edits?: {
              path: string;
              before: string;
              after: string;
            }[];
            text: string;
            /** @description On a `tool_call` of the Product Owner, the Designer, the reviewer or a specialist. */
            step?: {
              /** @description As in "Read src/a.js 1–80". */
              done: string;
              /** @description As in "reading src/a.js 1–80". */
              doing: string;
            };
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  addCheck: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          requirement: string;
          /** @description Its file's name. It replaces a check of that name. */
          name: string;
          text: string;
          /**
           * @description It is for behaviour that must not change.
           * @default false
           */
          stays?: boolean;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
            /**
             * @description `unchanged`: the requirement had this very check.
             * @enum {string}
             */
            outcome: 'added' | 'replaced' | 'unchanged';
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  skipRequirement: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          requirement: string;
          why: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
            /** @description How many checks this retired. */
            retired: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  runChecks: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': Record<string, never>;
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getProjectDiff: {
    parameters: {
      query?: {
        /** @description Only this one of its landings. */
        commit?: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            repos: {
              /** @description Oldest first. A new one begins where the work builds on someone else's change. */
              patches: {
                base: string;
                patch: string;
              }[];
              /** @description Only the first 2 MiB of the patches are given. */
              cut: boolean;
              /** @description With their lines over all the patches. A very long list is cut. */
              files: {
                path: string;
                added: number;
                removed: number;
                binary: boolean;
              }[];
              total: {
                files: number;
                added: number;
                removed: number;
              };
              /** @description Commits and branches that the repo no longer has. */
              lost: string[];
              repo: string;
              /** @description Its work is included, and has not landed. */
              featureBranch: string | null;
            }[];
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getLines: {
    parameters: {
      query: {
        repo: string;
        commit: string;
        path: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description Null if missing, over 5 MB or not text. */
            lines: string[] | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  findGenerated: {
    parameters: {
      query: {
        repo: string;
        commit: string;
        /** @description One on each line. */
        paths: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            generated: string[];
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  explain: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          question: string;
          /** @description With `project`, only its `name` counts. */
          repo?: {
            name: string;
            subfolder?: string;
            into?: string;
            setup?: string;
            setupInputs?: string[];
            verify?: string;
            copy?: string[];
            grants?: {
              /** @default [] */
              env?: string[];
              /** @default [] */
              read?: string[];
              /** @default [] */
              write?: string[];
              network?: string[];
            };
            remote?: string;
            /** @enum {string} */
            mergeStyle?: 'merge' | 'squash';
            path?: string;
            url?: string;
            github?: string;
          };
          /** @description Ask with its repo and its settings. */
          project?: string;
          /** @enum {string} */
          provider?: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
          model?: string;
          settings?: {
            models?: {
              [key: string]: {
                /** @enum {string} */
                provider?: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                model: string;
              };
            };
            /** @enum {string} */
            runtime?: 'builtin' | 'openclaw_pilot';
            defaultAgent?: string;
            agents?: {
              [key: string]:
                | {
                    /** @enum {string} */
                    kind: 'claude-code';
                    model?: string;
                  }
                | {
                    /** @enum {string} */
                    kind: 'simulator';
                  }
                | {
                    /** @enum {string} */
                    kind: 'command';
                    argv: string[];
                    grants?: {
                      /** @default [] */
                      env?: string[];
                      /** @default [] */
                      read?: string[];
                      /** @default [] */
                      write?: string[];
                      network?: string[];
                    };
                  }
                | {
                    /** @enum {string} */
                    kind: 'acp';
                    argv: string[];
                    mode?: string;
                    grants?: {
                      /** @default [] */
                      env?: string[];
                      /** @default [] */
                      read?: string[];
                      /** @default [] */
                      write?: string[];
                      network?: string[];
                    };
                  };
            };
            tester?: string;
            maxAgents?: number;
            /** @enum {string} */
            review?: 'auto' | 'product-owner' | 'none';
            /** @enum {string} */
            merge?: 'auto' | 'manual';
            /** @enum {string} */
            deliver?: 'tasks' | 'feature';
            maxAttempts?: number;
            maxReviewRounds?: number;
            maxAcceptanceRounds?: number;
            verifyRetries?: number;
            verifyTimeoutMinutes?: number;
            taskTimeoutMinutes?: number;
            stallMinutes?: number;
            budgetUsd?: number;
            dailyBudgetUsd?: number;
            budgetTokens?: number;
            prices?: {
              [key: string]: {
                input: number;
                output: number;
                cacheRead?: number;
                cacheWrite?: number;
                cacheWrite1h?: number;
              };
            };
            timezone?: string;
            autoApprove?: boolean;
            pushToRemote?: boolean;
            autoCleanupMerged?: boolean;
            collaborators?: {
              name: string;
              /** @enum {string} */
              role: 'engineer' | 'designer' | 'reviewer';
              /** @default 1 */
              capacity?: number;
            }[];
            specialists?: {
              /** @enum {string} */
              role: 'architecture' | 'security' | 'qa';
              login?: string;
            }[];
            clientApprovalKinds?: string[];
            designSurfaces?: ('ux_preview' | 'asset_render')[];
            checksGraceSeconds?: number;
            proactive?: boolean;
            quietHours?: string;
            nudgeHours?: number;
            attentionHours?: number;
            digestHours?: number;
          };
          /** @description What the caller's own files say. The CLI sends it. */
          shell?: {
            own: {
              /** @enum {string} */
              provider?: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
              model?: string;
              settings?: {
                models?: {
                  [key: string]: {
                    /** @enum {string} */
                    provider?:
                      'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                    model: string;
                  };
                };
                /** @enum {string} */
                runtime?: 'builtin' | 'openclaw_pilot';
                defaultAgent?: string;
                agents?: {
                  [key: string]:
                    | {
                        /** @enum {string} */
                        kind: 'claude-code';
                        model?: string;
                      }
                    | {
                        /** @enum {string} */
                        kind: 'simulator';
                      }
                    | {
                        /** @enum {string} */
                        kind: 'command';
                        argv: string[];
                        grants?: {
                          /** @default [] */
                          env?: string[];
                          /** @default [] */
                          read?: string[];
                          /** @default [] */
                          write?: string[];
                          network?: string[];
                        };
                      }
                    | {
                        /** @enum {string} */
                        kind: 'acp';
                        argv: string[];
                        mode?: string;
                        grants?: {
                          /** @default [] */
                          env?: string[];
                          /** @default [] */
                          read?: string[];
                          /** @default [] */
                          write?: string[];
                          network?: string[];
                        };
                      };
                };
                tester?: string;
                maxAgents?: number;
                /** @enum {string} */
                review?: 'auto' | 'product-owner' | 'none';
                /** @enum {string} */
                merge?: 'auto' | 'manual';
                /** @enum {string} */
                deliver?: 'tasks' | 'feature';
                maxAttempts?: number;
                maxReviewRounds?: number;
                maxAcceptanceRounds?: number;
                verifyRetries?: number;
                verifyTimeoutMinutes?: number;
                taskTimeoutMinutes?: number;
                stallMinutes?: number;
                budgetUsd?: number;
                dailyBudgetUsd?: number;
                budgetTokens?: number;
                prices?: {
                  [key: string]: {
                    input: number;
                    output: number;
                    cacheRead?: number;
                    cacheWrite?: number;
                    cacheWrite1h?: number;
                  };
                };
                timezone?: string;
                autoApprove?: boolean;
                pushToRemote?: boolean;
                autoCleanupMerged?: boolean;
                collaborators?: {
                  name: string;
                  /** @enum {string} */
                  role: 'engineer' | 'designer' | 'reviewer';
                  /** @default 1 */
                  capacity?: number;
                }[];
                specialists?: {
                  /** @enum {string} */
                  role: 'architecture' | 'security' | 'qa';
                  login?: string;
                }[];
                clientApprovalKinds?: string[];
                designSurfaces?: ('ux_preview' | 'asset_render')[];
                checksGraceSeconds?: number;
                proactive?: boolean;
                quietHours?: string;
                nudgeHours?: number;
                attentionHours?: number;
                digestHours?: number;
              };
            };
            root?: {
              path: string;
              choices: {
                /** @enum {string} */
                provider?: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                model?: string;
                settings?: {
                  models?: {
                    [key: string]: {
                      /** @enum {string} */
                      provider?:
                        'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
                      model: string;
                    };
                  };
                  /** @enum {string} */
                  runtime?: 'builtin' | 'openclaw_pilot';
                  defaultAgent?: string;
                  agents?: {
                    [key: string]:
                      | {
                          /** @enum {string} */
                          kind: 'claude-code';
                          model?: string;
                        }
                      | {
                          /** @enum {string} */
                          kind: 'simulator';
                        }
                      | {
                          /** @enum {string} */
                          kind: 'command';
                          argv: string[];
                          grants?: {
                            /** @default [] */
                            env?: string[];
                            /** @default [] */
                            read?: string[];
                            /** @default [] */
                            write?: string[];
                            network?: string[];
                          };
                        }
                      | {
                          /** @enum {string} */
                          kind: 'acp';
                          argv: string[];
                          mode?: string;
                          grants?: {
                            /** @default [] */
                            env?: string[];
                            /** @default [] */
                            read?: string[];
                            /** @default [] */
                            write?: string[];
                            network?: string[];
                          };
                        };
                  };
                  tester?: string;
                  maxAgents?: number;
                  /** @enum {string} */
                  review?: 'auto' | 'product-owner' | 'none';
                  /** @enum {string} */
                  merge?: 'auto' | 'manual';
                  /** @enum {string} */
                  deliver?: 'tasks' | 'feature';
                  maxAttempts?: number;
                  maxReviewRounds?: number;
                  maxAcceptanceRounds?: number;
                  verifyRetries?: number;
                  verifyTimeoutMinutes?: number;
                  taskTimeoutMinutes?: number;
                  stallMinutes?: number;
                  budgetUsd?: number;
                  dailyBudgetUsd?: number;
                  budgetTokens?: number;
                  prices?: {
                    [key: string]: {
                      input: number;
                      output: number;
                      cacheRead?: number;
                      cacheWrite?: number;
                      cacheWrite1h?: number;
                    };
                  };
                  timezone?: string;
                  autoApprove?: boolean;
                  pushToRemote?: boolean;
                  autoCleanupMerged?: boolean;
                  collaborators?: {
                    name: string;
                    /** @enum {string} */
                    role: 'engineer' | 'designer' | 'reviewer';
                    /** @default 1 */
                    capacity?: number;
                  }[];
                  specialists?: {
                    /** @enum {string} */
                    role: 'architecture' | 'security' | 'qa';
                    login?: string;
                  }[];
                  clientApprovalKinds?: string[];
                  designSurfaces?: ('ux_preview' | 'asset_render')[];
                  checksGraceSeconds?: number;
                  proactive?: boolean;
                  quietHours?: string;
                  nudgeHours?: number;
                  attentionHours?: number;
                  digestHours?: number;
                };
              };
              listsRepo: boolean;
            };
          };
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: string;
            /** @enum {string} */
            status: 'reading' | 'answered' | 'failed' | 'stopped';
            repo: string;
            branch: string;
            commit: string;
            model: {
              /** @enum {string} */
              provider: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
              model: string;
            };
            simulated: string[];
            /** @description Its calls and notices, after those that were `seen`. */
            steps: {
              /** Format: date-time */
              time: string;
              source: string;
              attempt?: number;
              /** @enum {string} */
              kind:
                | 'prompt'
                | 'text'
                | 'thinking'
                | 'tool_call'
                | 'tool_result'
                | 'output'
                | 'notice'
                | 'media';
              tool?: string;
              call?: string;
              files?: string[];
              folder?: string;
              failed?: boolean;
              edits?: {
                path: string;
                before: string;
                after: string;
              }[];
              text: string;
              /** @description On a `tool_call` of the Product Owner, the Designer, the reviewer or a specialist. */
              step?: {
                /** @description As in "Read src/a.js 1–80". */
                done: string;
                /** @description As in "reading src/a.js 1–80". */
                doing: string;
              };
            }[];
            answer: string | null;
            sources: {
              path: string;
              from: number;
              to: number;
            }[];
            problem: string | null;
            cost: {
              calls: number;
              tokens: {
                input: number;
                output: number;
                cacheRead: number;
                cacheWrite: number;
              };
              usd: number;
              /** @description Of models whose price is unknown. `usd` leaves them out. */
              unpricedTokens: number;
            };
            warnings: string[];
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getExplanation: {
    parameters: {
      query?: {
        /** @description How many steps to skip. */
        seen?: number;
      };
      header?: never;
      path: {
        explanation: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: string;
            /** @enum {string} */
            status: 'reading' | 'answered' | 'failed' | 'stopped';
            repo: string;
            branch: string;
            commit: string;
            model: {
              /** @enum {string} */
              provider: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
              model: string;
            };
            simulated: string[];
            /** @description Its calls and notices, after those that were `seen`. */
            steps: {
              /** Format: date-time */
              time: string;
              source: string;
              attempt?: number;
              /** @enum {string} */
              kind:
                | 'prompt'
                | 'text'
                | 'thinking'
                | 'tool_call'
                | 'tool_result'
                | 'output'
                | 'notice'
                | 'media';
              tool?: string;
              call?: string;
              files?: string[];
              folder?: string;
              failed?: boolean;
              edits?: {
                path: string;
                before: string;
                after: string;
              }[];
              text: string;
              /** @description On a `tool_call` of the Product Owner, the Designer, the reviewer or a specialist. */
              step?: {
                /** @description As in "Read src/a.js 1–80". */
                done: string;
                /** @description As in "reading src/a.js 1–80". */
                doing: string;
              };
            }[];
            answer: string | null;
            sources: {
              path: string;
              from: number;
              to: number;
            }[];
            problem: string | null;
            cost: {
              calls: number;
              tokens: {
                input: number;
                output: number;
                cacheRead: number;
                cacheWrite: number;
              };
              usd: number;
              /** @description Of models whose price is unknown. `usd` leaves them out. */
              unpricedTokens: number;
            };
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  stopExplanation: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        explanation: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: string;
            /** @enum {string} */
            status: 'reading' | 'answered' | 'failed' | 'stopped';
            repo: string;
            branch: string;
            commit: string;
            model: {
              /** @enum {string} */
              provider: 'anthropic' | 'claude-code' | 'openai-compatible' | 'openclaw' | 'fake';
              model: string;
            };
            simulated: string[];
            /** @description Its calls and notices, after those that were `seen`. */
            steps: {
              /** Format: date-time */
              time: string;
              source: string;
              attempt?: number;
              /** @enum {string} */
              kind:
                | 'prompt'
                | 'text'
                | 'thinking'
                | 'tool_call'
                | 'tool_result'
                | 'output'
                | 'notice'
                | 'media';
              tool?: string;
              call?: string;
              files?: string[];
              folder?: string;
              failed?: boolean;
              edits?: {
                path: string;
                before: string;
                after: string;
              }[];
              text: string;
              /** @description On a `tool_call` of the Product Owner, the Designer, the reviewer or a specialist. */
              step?: {
                /** @description As in "Read src/a.js 1–80". */
                done: string;
                /** @description As in "reading src/a.js 1–80". */
                doing: string;
              };
            }[];
            answer: string | null;
            sources: {
              path: string;
              from: number;
              to: number;
            }[];
            problem: string | null;
            cost: {
              calls: number;
              tokens: {
                input: number;
                output: number;
                cacheRead: number;
                cacheWrite: number;
              };
              usd: number;
              /** @description Of models whose price is unknown. `usd` leaves them out. */
              unpricedTokens: number;
            };
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  setHidden: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          hidden: boolean;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listAllWorkspaces: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              id: string;
              project: string;
              name: string;
              repo: string;
              path: string | null;
              host: string | null;
              branch: string;
              target: string;
              archived: boolean;
              /** @enum {string} */
              status: 'preparing' | 'ready' | 'working' | 'merging' | 'archiving' | 'archived';
              waitingFor: string | null;
              problem: string | null;
              atStake: {
                /** @enum {string} */
                kind:
                  'turn' | 'terminal' | 'edited' | 'untracked' | 'ignored' | 'stash' | 'commits';
                text: string;
                items: string[];
                versions?: string[];
              }[];
              branchDeleted: boolean;
              /** @enum {string} */
              startedBy: 'hand' | 'task';
              task: string | null;
              tries: {
                task: string | null;
                head: string;
              } | null;
              setupFailure: string | null;
              commit: string | null;
              pullRequest: {
                number: number;
                url: string;
                /** @enum {string} */
                state: 'open' | 'closed' | 'merged';
              } | null;
              prompt: string | null;
              sessions: {
                model: string | null;
                effort: ('low' | 'medium' | 'high' | 'max') | null;
                /** @enum {string} */
                mode: 'ask' | 'edits' | 'sandbox' | 'plan';
                id: string;
                name: string;
                agent: string;
                simulated: boolean;
                /** @enum {string} */
                status: 'idle' | 'working' | 'waiting';
                waitingFor: string | null;
                queued: {
                  text: string;
                  /**
                   * @description Paths that uploads were given.
                   * @default []
                   */
                  attachments: string[];
                }[];
                rules: string[];
                ending: {
                  /** @enum {string} */
                  outcome: 'failed' | 'stopped';
                  text: string;
                } | null;
                failedPrompt: {
                  text: string;
                  /**
                   * @description Paths that uploads were given.
                   * @default []
                   */
                  attachments: string[];
                } | null;
                spentUsd: number;
              }[];
              layout: {
                tabs: {
                  id: string;
                  columns: {
                    id: string;
                    /** @enum {string} */
                    kind: 'chat' | 'terminal' | 'browser';
                    title: string;
                    session: string | null;
                    url: string | null;
                  }[][];
                }[];
                selected: string | null;
              };
              createdAt: string;
            }[];
            next: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listWorkspaces: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              id: string;
              project: string;
              name: string;
              repo: string;
              path: string | null;
              host: string | null;
              branch: string;
              target: string;
              archived: boolean;
              /** @enum {string} */
              status: 'preparing' | 'ready' | 'working' | 'merging' | 'archiving' | 'archived';
              waitingFor: string | null;
              problem: string | null;
              atStake: {
                /** @enum {string} */
                kind:
                  'turn' | 'terminal' | 'edited' | 'untracked' | 'ignored' | 'stash' | 'commits';
                text: string;
                items: string[];
                versions?: string[];
              }[];
              branchDeleted: boolean;
              /** @enum {string} */
              startedBy: 'hand' | 'task';
              task: string | null;
              tries: {
                task: string | null;
                head: string;
              } | null;
              setupFailure: string | null;
              commit: string | null;
              pullRequest: {
                number: number;
                url: string;
                /** @enum {string} */
                state: 'open' | 'closed' | 'merged';
              } | null;
              prompt: string | null;
              sessions: {
                model: string | null;
                effort: ('low' | 'medium' | 'high' | 'max') | null;
                /** @enum {string} */
                mode: 'ask' | 'edits' | 'sandbox' | 'plan';
                id: string;
                name: string;
                agent: string;
                simulated: boolean;
                /** @enum {string} */
                status: 'idle' | 'working' | 'waiting';
                waitingFor: string | null;
                queued: {
                  text: string;
                  /**
                   * @description Paths that uploads were given.
                   * @default []
                   */
                  attachments: string[];
                }[];
                rules: string[];
                ending: {
                  /** @enum {string} */
                  outcome: 'failed' | 'stopped';
                  text: string;
                } | null;
                failedPrompt: {
                  text: string;
                  /**
                   * @description Paths that uploads were given.
                   * @default []
                   */
                  attachments: string[];
                } | null;
                spentUsd: number;
              }[];
              layout: {
                tabs: {
                  id: string;
                  columns: {
                    id: string;
                    /** @enum {string} */
                    kind: 'chat' | 'terminal' | 'browser';
                    title: string;
                    session: string | null;
                    url: string | null;
                  }[][];
                }[];
                selected: string | null;
              };
              createdAt: string;
            }[];
            next: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  startWorkspace: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          model?: string | null;
          effort?: ('low' | 'medium' | 'high' | 'max') | null;
          /** @enum {string} */
          mode?: 'ask' | 'edits' | 'sandbox' | 'plan';
          /** @description The first session's first prompt. */
          prompt?: string;
          name?: string;
          /** @description Needed where the project has several. */
          repo?: string;
          /** @description The branch that it is cut from and merges into. Unset: where the project's work lands. */
          base?: string;
          agent?: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
            workspace: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getWorkspace: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
      };
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: string;
            project: string;
            name: string;
            repo: string;
            path: string | null;
            host: string | null;
            branch: string;
            target: string;
            archived: boolean;
            /** @enum {string} */
            status: 'preparing' | 'ready' | 'working' | 'merging' | 'archiving' | 'archived';
            waitingFor: string | null;
            problem: string | null;
            atStake: {
              /** @enum {string} */
              kind: 'turn' | 'terminal' | 'edited' | 'untracked' | 'ignored' | 'stash' | 'commits';
              text: string;
              items: string[];
              versions?: string[];
            }[];
            branchDeleted: boolean;
            /** @enum {string} */
            startedBy: 'hand' | 'task';
            task: string | null;
            tries: {
              task: string | null;
              head: string;
            } | null;
            setupFailure: string | null;
            commit: string | null;
            pullRequest: {
              number: number;
              url: string;
              /** @enum {string} */
              state: 'open' | 'closed' | 'merged';
            } | null;
            prompt: string | null;
            sessions: {
              model: string | null;
              effort: ('low' | 'medium' | 'high' | 'max') | null;
              /** @enum {string} */
              mode: 'ask' | 'edits' | 'sandbox' | 'plan';
              id: string;
              name: string;
              agent: string;
              simulated: boolean;
              /** @enum {string} */
              status: 'idle' | 'working' | 'waiting';
              waitingFor: string | null;
              queued: {
                text: string;
                /**
                 * @description Paths that uploads were given.
                 * @default []
                 */
                attachments: string[];
              }[];
              rules: string[];
              ending: {
                /** @enum {string} */
                outcome: 'failed' | 'stopped';
                text: string;
              } | null;
              failedPrompt: {
                text: string;
                /**
                 * @description Paths that uploads were given.
                 * @default []
                 */
                attachments: string[];
              } | null;
              spentUsd: number;
            }[];
            layout: {
              tabs: {
                id: string;
                columns: {
                  id: string;
                  /** @enum {string} */
                  kind: 'chat' | 'terminal' | 'browser';
                  title: string;
                  session: string | null;
                  url: string | null;
                }[][];
              }[];
              selected: string | null;
            };
            createdAt: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  tryWork: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description Unset: the work that waits for a person, or else the feature. */
          task?: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
            workspace: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  renameWorkspace: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  mergeWorkspace: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description The `id` of the diff to merge. Unset: the last that the owner read since their last merge, or else the files as they are now. If what would land differs, they are asked. */
          reviewed?: string;
          /**
           * @description Its agent first finishes the work off.
           * @default false
           */
          byAgent?: boolean;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  archiveWorkspace: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @default false */
          deleteBranch?: boolean;
          /**
           * @description Give up what `atStake` lists, and no more.
           * @default false
           */
          confirm?: boolean;
          /** @description With `confirm`: the `atStake` that you read, in case it has been renewed since. */
          listed?: {
            /** @enum {string} */
            kind: 'turn' | 'terminal' | 'edited' | 'untracked' | 'ignored' | 'stash' | 'commits';
            text: string;
            items: string[];
            versions?: string[];
          }[];
          /**
           * @description Destroy whatever is at stake.
           * @default false
           */
          force?: boolean;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  restoreWorkspace: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': Record<string, never>;
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  rerunSetup: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': Record<string, never>;
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  changeLayout: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json':
          | {
              /** @enum {string} */
              action: 'select';
              tab: string;
            }
          | {
              /** @enum {string} */
              action: 'open';
              /** @enum {string} */
              kind: 'chat' | 'terminal' | 'browser';
              title?: string;
              /** @description For a chat. Unset opens a new session. */
              session?: string;
              /** Format: uri */
              url?: string;
            }
          | {
              /** @enum {string} */
              action: 'split';
              pane: string;
              /** @enum {string} */
              direction: 'right' | 'down';
              /** @enum {string} */
              kind: 'chat' | 'terminal' | 'browser';
              title?: string;
              /** @description For a chat. Unset opens a new session. */
              session?: string;
              /** Format: uri */
              url?: string;
            }
          | {
              /** @enum {string} */
              action: 'close';
              pane: string;
            }
          | {
              /** @enum {string} */
              action: 'rename';
              pane: string;
              title: string;
            }
          | {
              /** @enum {string} */
              action: 'visit';
              pane: string;
              /** Format: uri */
              url: string;
            };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
            /** @description Of any new pane, tab and session. */
            id: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  configureSession: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        workspace: string;
        session: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          model?: string | null;
          effort?: ('low' | 'medium' | 'high' | 'max') | null;
          /** @enum {string} */
          mode?: 'ask' | 'edits' | 'sandbox' | 'plan';
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  sendPrompt: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        workspace: string;
        session: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          text: string;
          /**
           * @description Paths that uploads were given.
           * @default []
           */
          attachments?: string[];
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  removeRule: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        workspace: string;
        session: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description One of the session's `rules`. */
          rule: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  stopTurn: {
    parameters: {
      query?: never;
      header?: {
        /** @description Sent again with the same request, it gives the first outcome and does nothing more. */
        'idempotency-key'?: string;
      };
      path: {
        id: string;
        workspace: string;
        session: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': Record<string, never>;
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
            /** @description The prompts whose turns had not begun, oldest first. */
            queued: {
              text: string;
              /**
               * @description Paths that uploads were given.
               * @default []
               */
              attachments: string[];
            }[];
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  streamSession: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        /** @description false ends at the present. */
        follow?: 'true' | 'false';
        /** @description Last-Event-ID overrides this. */
        from?: 'start' | 'now';
      };
      header?: {
        /** @description Resume after this event. */
        'last-event-id'?: string;
      };
      path: {
        id: string;
        workspace: string;
        session: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Server-sent events, each with this as its data */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'text/event-stream': {
            /** Format: date-time */
            time: string;
            source: string;
            attempt?: number;
            /** @enum {string} */
            kind:
              | 'prompt'
              | 'text'
              | 'thinking'
              | 'tool_call'
              | 'tool_result'
              | 'output'
              | 'notice'
              | 'media';
            tool?: string;
            call?: string;
            files?: string[];
            folder?: string;
            failed?: boolean;
            edits?: {
              path: string;
              before: string;
              after: string;
            }[];
            text: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getWorkspaceDiff: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description Names this exact change, for a merge to be held to. */
            id: string;
            base: string;
            patch: string;
            /** @description The patch is only the first 2 MiB. */
            cut: boolean;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  countChanges: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description Null while its files cannot be read, as when it is being archived. */
            changes: {
              id: string;
              files: number;
              added: number;
              removed: number;
              cut: boolean;
            } | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listWorkspaceFiles: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            paths: string[];
            /** @description These are only the first 4 MiB of paths. */
            cut: boolean;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listBranches: {
    parameters: {
      query: {
        repo: string;
      };
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description The 1,000 with the newest commits, newest first. */
            branches: string[];
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  attachFile: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name: string;
          /** Format: byte */
          base64: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            path: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getMedia: {
    parameters: {
      query: {
        path: string;
      };
      header?: never;
      path: {
        id: string;
        workspace: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            type: string;
            base64: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  startTerminal: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
        pane: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          columns?: number;
          rows?: number;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': Record<string, never>;
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  readTerminal: {
    parameters: {
      query?: {
        from?: number;
        waitSeconds?: number;
      };
      header?: never;
      path: {
        id: string;
        workspace: string;
        pane: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            data: string;
            next: number;
            reset: boolean;
            running: boolean;
            exitCode: number | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getTerminalProgram: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
        pane: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @description Null where nothing but the shell is running. */
            program: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  writeTerminal: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
        pane: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @default  */
          data?: string;
          size?: {
            columns: number;
            rows: number;
          };
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': Record<string, never>;
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  driveBrowser: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        workspace: string;
        pane: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json':
          | {
              /** @enum {string} */
              action: 'go';
              /** Format: uri */
              url: string;
            }
          | {
              /** @enum {string} */
              action: 'reload' | 'back' | 'forward';
            }
          | {
              /** @enum {string} */
              action: 'scroll';
              /** @default 0 */
              x?: number;
              y: number;
            }
          | {
              /** @enum {string} */
              action: 'resize';
              width: number;
              height: number;
            }
          | {
              /** @enum {string} */
              action: 'click';
              x: number;
              y: number;
            }
          | {
              /** @enum {string} */
              action: 'type';
              text: string;
            }
          | {
              /** @enum {string} */
              action: 'press';
              key: string;
            };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            url: string;
            title: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  viewBrowser: {
    parameters: {
      query?: {
        seen?: string;
        waitSeconds?: number;
      };
      header?: never;
      path: {
        id: string;
        workspace: string;
        pane: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            url: string;
            title: string;
            version: string;
            picture: {
              type: string;
              base64: string;
            } | null;
            closedHosts: string[];
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listQuickPrompts: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              id: string;
              name: string;
              text: string;
              createdAt: string;
            }[];
            next: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  createQuickPrompt: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name: string;
          text: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: string;
            name: string;
            text: string;
            createdAt: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  deleteQuickPrompt: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        prompt: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': Record<string, never>;
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  updateQuickPrompt: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        prompt: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name?: string;
          text?: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: string;
            name: string;
            text: string;
            createdAt: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listMemory: {
    parameters: {
      query?: {
        /** @description Include this position. */
        after?: number;
        /** @description A repo's real path, its URL, or its name. */
        repo?: string;
        /** @description Look among the repos of this project. */
        project?: string;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              /** @description Its real path or, where Bloom clones it, its URL's host and path. */
              repo: string;
              name: string;
              entries: (
                | {
                    setup?: string;
                    verify: string;
                    /** @enum {string} */
                    kind: 'commands';
                    subfolder?: string;
                    source: {
                      description: string;
                      project?: string;
                      task?: string;
                    };
                    id: string;
                    /** Format: date-time */
                    at: string;
                  }
                | {
                    /** @enum {string} */
                    kind: 'prd';
                    title: string;
                    path: string;
                    text: string;
                    source: {
                      description: string;
                      project?: string;
                      task?: string;
                    };
                    id: string;
                    /** Format: date-time */
                    at: string;
                  }
                | {
                    /** @enum {string} */
                    kind: 'lesson';
                    text: string;
                    /** @enum {string} */
                    status: 'stated' | 'corrected' | 'suggested';
                    source: {
                      description: string;
                      project?: string;
                      task?: string;
                    };
                    id: string;
                    /** Format: date-time */
                    at: string;
                  }
              )[];
            }[];
            next: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  addLesson: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @description A repo's real path, its URL, or its name. */
          repo?: string;
          /** @description Look among the repos of this project. */
          project?: string;
          text: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            repo: string;
            entry:
              | {
                  setup?: string;
                  verify: string;
                  /** @enum {string} */
                  kind: 'commands';
                  subfolder?: string;
                  source: {
                    description: string;
                    project?: string;
                    task?: string;
                  };
                  id: string;
                  /** Format: date-time */
                  at: string;
                }
              | {
                  /** @enum {string} */
                  kind: 'prd';
                  title: string;
                  path: string;
                  text: string;
                  source: {
                    description: string;
                    project?: string;
                    task?: string;
                  };
                  id: string;
                  /** Format: date-time */
                  at: string;
                }
              | {
                  /** @enum {string} */
                  kind: 'lesson';
                  text: string;
                  /** @enum {string} */
                  status: 'stated' | 'corrected' | 'suggested';
                  source: {
                    description: string;
                    project?: string;
                    task?: string;
                  };
                  id: string;
                  /** Format: date-time */
                  at: string;
                };
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  acceptLesson: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        entry: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': Record<string, never>;
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            repo: string;
            entry:
              | {
                  setup?: string;
                  verify: string;
                  /** @enum {string} */
                  kind: 'commands';
                  subfolder?: string;
                  source: {
                    description: string;
                    project?: string;
                    task?: string;
                  };
                  id: string;
                  /** Format: date-time */
                  at: string;
                }
              | {
                  /** @enum {string} */
                  kind: 'prd';
                  title: string;
                  path: string;
                  text: string;
                  source: {
                    description: string;
                    project?: string;
                    task?: string;
                  };
                  id: string;
                  /** Format: date-time */
                  at: string;
                }
              | {
                  /** @enum {string} */
                  kind: 'lesson';
                  text: string;
                  /** @enum {string} */
                  status: 'stated' | 'corrected' | 'suggested';
                  source: {
                    description: string;
                    project?: string;
                    task?: string;
                  };
                  id: string;
                  /** Format: date-time */
                  at: string;
                };
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  removeMemory: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        entry: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            repo: string;
            entry:
              | {
                  setup?: string;
                  verify: string;
                  /** @enum {string} */
                  kind: 'commands';
                  subfolder?: string;
                  source: {
                    description: string;
                    project?: string;
                    task?: string;
                  };
                  id: string;
                  /** Format: date-time */
                  at: string;
                }
              | {
                  /** @enum {string} */
                  kind: 'prd';
                  title: string;
                  path: string;
                  text: string;
                  source: {
                    description: string;
                    project?: string;
                    task?: string;
                  };
                  id: string;
                  /** Format: date-time */
                  at: string;
                }
              | {
                  /** @enum {string} */
                  kind: 'lesson';
                  text: string;
                  /** @enum {string} */
                  status: 'stated' | 'corrected' | 'suggested';
                  source: {
                    description: string;
                    project?: string;
                    task?: string;
                  };
                  id: string;
                  /** Format: date-time */
                  at: string;
                };
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getRuntimeReadiness: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            /** @enum {string} */
            runtime: 'builtin' | 'openclaw_pilot';
            checks: {
              name: string;
              /** @enum {string} */
              status: 'ok' | 'warning' | 'problem';
              detail: string;
            }[];
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listRuntimeCalls: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              call: string;
              project: string;
              node: string;
              visit: number;
              job: string;
              /** @enum {string} */
              status: 'sent' | 'answered' | 'failed' | 'abandoned';
              /** Format: date-time */
              sentAt: string;
              endedAt: string | null;
            }[];
            next: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listDeadLetters: {
    parameters: {
      query?: {
        cursor?: string;
        limit?: number;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              id: number;
              /** Format: date-time */
              time: string;
              /** @enum {string} */
              kind: 'command' | 'job' | 'commit';
              type: string | null;
              aggregate: string | null;
              job: string | null;
              subject: string;
              cause: string;
            }[];
            next: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getDeadLetter: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        letter: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: number;
            /** Format: date-time */
            time: string;
            /** @enum {string} */
            kind: 'command' | 'job' | 'commit';
            type: string | null;
            aggregate: string | null;
            job: string | null;
            subject: string;
            cause: string;
            /** @description As it came, up to 100,000 characters. */
            message: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  dropDeadLetter: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        letter: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: number;
            /** Format: date-time */
            time: string;
            /** @enum {string} */
            kind: 'command' | 'job' | 'commit';
            type: string | null;
            aggregate: string | null;
            job: string | null;
            subject: string;
            cause: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  retryDeadLetter: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        letter: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': Record<string, never>;
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            id: number;
            /** @enum {string} */
            outcome: 'retried' | 'obsolete' | 'refused' | 'failed';
            detail: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  connectMcp: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /**
           * @description Unset: stdio on Bloom's own machine.
           * @enum {string}
           */
          transport?: 'stdio' | 'http';
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            name: string;
            /** @enum {string} */
            transport: 'stdio' | 'http';
            url: string;
            socket: string | null;
            token: string;
            clients: {
              [key: string]: {
                command: string;
                warning: string;
              };
            };
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  regenerateMcp: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /**
           * @description Unset: stdio on Bloom's own machine.
           * @enum {string}
           */
          transport?: 'stdio' | 'http';
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            name: string;
            /** @enum {string} */
            transport: 'stdio' | 'http';
            url: string;
            socket: string | null;
            token: string;
            clients: {
              [key: string]: {
                command: string;
                warning: string;
              };
            };
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getSignIn: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            provider: string | null;
            signedIn: boolean;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  createSignInLink: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @default / */
          next?: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            expiresAt: string;
            url: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  signOut: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /** @default false */
          everywhere?: boolean;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': Record<string, never>;
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  getMe: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            email: string | null;
            name: string | null;
            githubLogin: string | null;
            id: string;
            operator: boolean;
            readOnly: boolean;
            chatApps: ('telegram' | 'slack' | 'discord')[];
            chatUsers: {
              /** @enum {string} */
              channel: 'telegram' | 'slack' | 'discord';
              user: string;
              name?: string;
            }[];
            csrfToken: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  changeMe: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          githubLogin: string | null;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            email: string | null;
            name: string | null;
            githubLogin: string | null;
            id: string;
            operator: boolean;
            readOnly: boolean;
            chatApps: ('telegram' | 'slack' | 'discord')[];
            chatUsers: {
              /** @enum {string} */
              channel: 'telegram' | 'slack' | 'discord';
              user: string;
              name?: string;
            }[];
            csrfToken: string | null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  createLinkCode: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': Record<string, never>;
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            expiresAt: string;
            code: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  unlinkChatUser: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        channel: string;
        user: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': Record<string, never>;
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listTokens: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              name: string;
              readOnly: boolean;
              createdAt: string;
              expiresAt: string | null;
              /** @description To the minute. Null where no use is recorded. */
              lastUsedAt: string | null;
            }[];
            next: null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  createToken: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          name: string;
          /** @default false */
          readOnly?: boolean;
          /** @description Unset, it lasts until it is revoked. */
          expiresInDays?: number;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            name: string;
            readOnly: boolean;
            createdAt: string;
            expiresAt: string | null;
            /** @description To the minute. Null where no use is recorded. */
            lastUsedAt: string | null;
            token: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  revokeToken: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': Record<string, never>;
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listMembers: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              email: string | null;
              name: string | null;
              githubLogin: string | null;
              account: string;
              /** @enum {string} */
              role: 'owner' | 'member' | 'viewer';
            }[];
            next: null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  setMember: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        member: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          /**
           * @default member
           * @enum {string}
           */
          role?: 'member' | 'viewer';
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            email: string | null;
            name: string | null;
            githubLogin: string | null;
            account: string;
            /** @enum {string} */
            role: 'owner' | 'member' | 'viewer';
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  removeMember: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        member: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            position: number;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listCredentials: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              name: string;
              /** @enum {string} */
              scope: 'account' | 'project';
              /** @enum {string} */
              use: 'github' | 'model' | 'agents';
              updatedAt: string;
            }[];
            next: null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  setCredential: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          value: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            name: string;
            /** @enum {string} */
            scope: 'account' | 'project';
            /** @enum {string} */
            use: 'github' | 'model' | 'agents';
            updatedAt: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  removeCredential: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        name: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': Record<string, never>;
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  listProjectCredentials: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            items: {
              name: string;
              /** @enum {string} */
              scope: 'account' | 'project';
              /** @enum {string} */
              use: 'github' | 'model' | 'agents';
              updatedAt: string;
            }[];
            next: null;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  setProjectCredential: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        name: string;
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': {
          value: string;
        };
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            name: string;
            /** @enum {string} */
            scope: 'account' | 'project';
            /** @enum {string} */
            use: 'github' | 'model' | 'agents';
            updatedAt: string;
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  removeProjectCredential: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: string;
        name: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': Record<string, never>;
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
  rotateSecretKey: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': Record<string, never>;
      };
    };
    responses: {
      /** @description Done */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': {
            credentials: number;
            unreadable: number;
            /** @enum {string} */
            keptIn: 'file' | 'variable';
          };
        };
      };
      /** @description An RFC 9457 problem document */
      default: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/problem+json': {
            type: string;
            title: string;
            status: number;
            detail: string;
            /** @description What `detail` says of each field. */
            faults?: {
              field: string;
              message: string;
            }[];
          };
        };
      };
    };
  };
}
