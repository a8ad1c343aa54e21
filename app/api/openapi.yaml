openapi: 3.0.3
info:
  title: Lastpiece
  version: "1"
  description: >-
    What a Lastpiece server knows of antichess and atomic positions, and its queue for analysis. No account is needed.
    Lengths are in plies from the position, and moves are UCI. Later releases may add fields.
  license:
    name: MIT
paths:
  /api/query:
    get:
      operationId: query
      summary: A position's result, gate and score, with a row for each move
      description: Needs `fen`, `moves` or both.
      parameters:
        - {name: fen, in: query, schema: {$ref: "#/components/schemas/FEN"}}
        - {name: variant, in: query, schema: {$ref: "#/components/schemas/Variant"}}
        - {name: moves, in: query, schema: {$ref: "#/components/schemas/Moves"}}
        - {name: winner, in: query, schema: {$ref: "#/components/schemas/Winner"}}
        - name: solution
          in: query
          description: Whose chosen moves apply. The default is the solution that the position lies in.
          schema: {type: string}
      responses:
        "200":
          description: What is known. A position that nobody has worked on is open.
          content: {application/json: {schema: {$ref: "#/components/schemas/Briefing"}}}
        "400": {$ref: "#/components/responses/BadInput"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooOften"}
        "500": {$ref: "#/components/responses/Failed"}
  /api/analyse:
    get:
      operationId: verdicts
      summary: Who is proven to win a position and each of its moves
      description: Needs `fen`, `moves` or both. It reads the file and the tables, and searches nothing.
      parameters:
        - {name: fen, in: query, schema: {$ref: "#/components/schemas/FEN"}}
        - {name: variant, in: query, schema: {$ref: "#/components/schemas/Variant"}}
        - {name: moves, in: query, schema: {$ref: "#/components/schemas/Moves"}}
      responses:
        "200": {$ref: "#/components/responses/Analysis"}
        "400": {$ref: "#/components/responses/BadInput"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooOften"}
        "500": {$ref: "#/components/responses/Failed"}
    post:
      operationId: analyse
      summary: The same after a search of about a second, whose proofs are kept
      description: >-
        It counts as a request. One search runs at a time, and a call that comes meanwhile gets 429. So does every call
        once these searches have stored 5 million positions, until the owner cleans the database up.
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Line"}}
          application/x-www-form-urlencoded: {schema: {$ref: "#/components/schemas/Line"}}
          multipart/form-data: {schema: {$ref: "#/components/schemas/Line"}}
      responses:
        "200": {$ref: "#/components/responses/Analysis"}
        "400": {$ref: "#/components/responses/BadInput"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooOften"}
        "500": {$ref: "#/components/responses/Failed"}
  /api/request:
    post:
      operationId: request
      summary: Put an open position at the front of the work
      description: >-
        Needs `fen`, `moves` or both. Outside any solution it starts one. A position that is queued already keeps its
        entry. Asking again once it is answered buys a deeper search.
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Position"}}
          application/x-www-form-urlencoded: {schema: {$ref: "#/components/schemas/Position"}}
          multipart/form-data: {schema: {$ref: "#/components/schemas/Position"}}
      responses:
        "200":
          description: The position's entry in the queue.
          content: {application/json: {schema: {$ref: "#/components/schemas/Request"}}}
        "400": {$ref: "#/components/responses/BadInput"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409":
          description: The position is proven or refuted, so there is nothing to analyse.
          content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooOften"}
        "500": {$ref: "#/components/responses/Failed"}
  /api/request/{id}:
    delete:
      operationId: withdraw
      summary: Withdraw a request of your own
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer, format: int64}}
      responses:
        "200": {$ref: "#/components/responses/Queue"}
        "400": {$ref: "#/components/responses/BadInput"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404":
          description: No such request is queued.
          content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
        "429": {$ref: "#/components/responses/TooOften"}
        "500": {$ref: "#/components/responses/Failed"}
  /api/queue:
    get:
      operationId: queue
      summary: The requests for analysis
      responses:
        "200": {$ref: "#/components/responses/Queue"}
        "429": {$ref: "#/components/responses/TooOften"}
        "500": {$ref: "#/components/responses/Failed"}
  /api/credits:
    get:
      operationId: credits
      summary: The people who have lent machines
      responses:
        "200":
          description: One entry a person.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Credit"}}}}
        "429": {$ref: "#/components/responses/TooOften"}
        "500": {$ref: "#/components/responses/Failed"}
  /api/openapi.yaml:
    get:
      operationId: describe
      summary: This file
      responses:
        "200":
          description: The description of the API.
          content: {application/yaml: {schema: {type: string}}}
        "429": {$ref: "#/components/responses/TooOften"}
components:
  responses:
    Analysis:
      description: What `lastpiece analyse` prints.
      content: {application/json: {schema: {$ref: "#/components/schemas/Analysis"}}}
    Queue:
      description: The queue, the next request first.
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Request"}}}}
    BadInput:
      description: A field is missing, unknown or wrong. The error names it and the cause.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Forbidden:
      description: The call came from another site's page, or the request is someone else's.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    TooLarge:
      description: The body or the query string is over 64 KiB, or a request has over 400 plies of moves.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    TooOften:
      description: The visitor has called too often, or there is no room for another request.
      headers:
        Retry-After: {description: The seconds to wait., required: true, schema: {type: integer, minimum: 1}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Failed:
      description: A fault of the server's own.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  schemas:
    FEN:
      type: string
      description: >-
        The fields after the side to move may be left out, and underscores may stand for spaces. As input it may also be
        EPD, or a link to Lichess's analysis board or editor, whose variant counts.
      example: 8/8/8/8/8/1p6/8/R7 w - - 0 1
    Variant: {type: string, enum: [antichess, atomic], default: antichess}
    Moves:
      type: string
      description: SAN or UCI, with or without numbers, played from `fen` or else from the initial position.
      example: 1. e3 g6
    Winner: {type: string, enum: [white, black], description: The side that is to win. The default is the side to move.}
    State: {type: string, enum: [proven, claimed, open, refuted]}
    Position:
      type: object
      additionalProperties: false
      properties:
        fen: {$ref: "#/components/schemas/FEN"}
        variant: {$ref: "#/components/schemas/Variant"}
        moves: {$ref: "#/components/schemas/Moves"}
        winner: {$ref: "#/components/schemas/Winner"}
    Line:
      type: object
      additionalProperties: false
      properties:
        fen: {$ref: "#/components/schemas/FEN"}
        variant: {$ref: "#/components/schemas/Variant"}
        moves: {$ref: "#/components/schemas/Moves"}
    Verdict:
      type: object
      description: It rests on checked proofs and on the endgame tables alone.
      required: [winner, plies]
      properties:
        winner: {type: string, nullable: true, enum: [white, black, draw, null], description: Null while it is open.}
        plies: {type: integer, nullable: true, description: The length of the win. For a move it counts the move itself.}
    Analysis:
      allOf:
        - $ref: "#/components/schemas/Verdict"
        - type: object
          required: [variant, fen, moves]
          properties:
            variant: {$ref: "#/components/schemas/Variant"}
            fen: {$ref: "#/components/schemas/FEN"}
            moves:
              type: array
              description: Every legal move, the best for the side to move first.
              items: {$ref: "#/components/schemas/JudgedMove"}
    JudgedMove:
      allOf:
        - $ref: "#/components/schemas/Verdict"
        - type: object
          required: [move, san]
          properties:
            move: {type: string}
            san: {type: string}
            estimate: {$ref: "#/components/schemas/Estimate"}
    Estimate:
      type: object
      description: The prover's opinion of an open move that has just been searched. It proves nothing.
      required: [likely]
      properties:
        likely: {type: string, enum: [white, black, draw, unclear]}
        nodes: {type: integer, description: The rough work left to prove that side's win.}
    Result:
      type: object
      description: RESULT, as the command line prints it.
      required: [state, winner, plies, at_least, best_possible, positions, stored, positions_exact, nodes, seconds]
      properties:
        state: {$ref: "#/components/schemas/State"}
        winner: {$ref: "#/components/schemas/Winner"}
        move: {type: string, description: "The winning move, or the one being tried."}
        plies: {type: integer, nullable: true, description: The longest line. Null without a win.}
        claimed_plies: {type: integer, description: Present when a claim is shorter than the proof.}
        assumed_plies: {type: integer, description: Present when an open position has a length on someone's word.}
        at_least: {type: integer, description: No win is shorter.}
        best_possible: {type: boolean}
        headline: {type: string, description: The move on which the longest game ends., example: "#36"}
        positions: {type: integer, description: "Positions to know, as last counted. 0 if they never were."}
        stored: {type: integer, description: Those that are not in endgame tables.}
        positions_exact: {type: boolean}
        plies_as_stored: {type: boolean, description: Always absent. A briefing has plies_exact.}
        tables_missing: {type: boolean}
        nodes: {type: integer, description: Always 0. A query searches nothing.}
        seconds: {type: number}
    Briefing:
      allOf:
        - $ref: "#/components/schemas/Result"
        - type: object
          required: [plies_exact, variant, fen, verdict, gate, score, replies]
          properties:
            plies_exact: {type: boolean, description: Whether `plies` is known to be the length of the certificate.}
            variant: {$ref: "#/components/schemas/Variant"}
            fen: {$ref: "#/components/schemas/FEN"}
            solution: {type: string}
            verdict:
              type: string
              enum: [white, black, draw, unknown]
              description: The side that is proven to win, whichever was asked about. A draw is refuted for both.
            gate:
              type: string
              nullable: true
              enum: [terminal, tablebase, proof, mate line, minimax, null]
              description: What closed the position, for the winner or else for the opponent.
            score:
              nullable: true
              allOf: [{$ref: "#/components/schemas/Score"}]
            opponent:
              description: The other side's result. Present when that is proven or claimed.
              allOf: [{$ref: "#/components/schemas/Result"}]
            replies:
              type: array
              description: Every legal move. The winner's best comes first, or the defender's toughest.
              items: {$ref: "#/components/schemas/Reply"}
    Reply:
      type: object
      required: [move, san, state, plies, positions, left]
      properties:
        move: {type: string}
        san: {type: string}
        state: {$ref: "#/components/schemas/State"}
        plies: {type: integer, nullable: true, description: Counts the move itself.}
        positions: {type: integer}
        left: {type: integer, description: The defences that are still open.}
        chosen: {type: boolean}
        overridden: {type: boolean}
        refutation: {type: string, description: A reply that is proven to win for the defender.}
        defence: {type: string, description: "Where no such reply is known, one after which the winner has no win."}
        score: {$ref: "#/components/schemas/Score"}
    Score:
      type: object
      description: An engine's stored opinion, for the side to move in the queried position. It proves nothing.
      required: [text, depth]
      properties:
        text: {type: string, example: "+3.20"}
        cp: {type: integer, description: Centipawns. Absent with a mate.}
        mate: {type: integer, description: Moves to the end. Negative when the side to move loses.}
        depth: {type: integer}
    Request:
      type: object
      required: [id, variant, fen, start_fen, moves, winner, step, author, created]
      properties:
        id: {type: integer, format: int64}
        variant: {$ref: "#/components/schemas/Variant"}
        fen: {$ref: "#/components/schemas/FEN"}
        start_fen: {$ref: "#/components/schemas/FEN"}
        moves: {type: string, description: The SAN that leads from `start_fen` to `fen`.}
        winner: {$ref: "#/components/schemas/Winner"}
        step: {type: integer, description: Counts from 1. Each step searches deeper.}
        author: {type: string}
        created: {type: string, format: date-time}
    Credit:
      type: object
      required: [name, nodes, accepted, rejected]
      properties:
        name: {type: string}
        nodes: {type: integer}
        accepted: {type: integer, description: Results that the server took.}
        rejected: {type: integer, description: Results that failed its check.}
    Error:
      type: object
      required: [error]
      properties:
        error: {type: string}
