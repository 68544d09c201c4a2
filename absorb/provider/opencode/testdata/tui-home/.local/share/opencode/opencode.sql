PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE `project` (
          `id` text PRIMARY KEY,
          `worktree` text NOT NULL,
          `vcs` text,
          `name` text,
          `icon_url` text,
          `icon_url_override` text,
          `icon_color` text,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `time_initialized` integer,
          `sandboxes` text NOT NULL,
          `commands` text
        );
INSERT INTO project VALUES('aabfcc3d1ee4a393bcd43ca2c5d256d68598da5a','/home/dev/shop','git',NULL,NULL,NULL,NULL,1798865002824,1798865002824,NULL,'[]',NULL);
CREATE TABLE `message` (
          `id` text PRIMARY KEY,
          `session_id` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_message_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
INSERT INTO message VALUES('msg_2d4b69fd0001rwFbEVmL1AOPIr','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865067984,1798865077100,'{"role":"user","time":{"created":1798865067984},"agent":"build","model":{"providerID":"mock","modelID":"mock-1"},"summary":{"diffs":[]}}');
INSERT INTO message VALUES('msg_2d4b6a08f001QzMuCCAHlBpAMh','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865068176,1798865077056,'{"parentID":"msg_2d4b69fd0001rwFbEVmL1AOPIr","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/dev/shop","root":"/home/dev/shop"},"cost":0,"tokens":{"total":920,"input":900,"output":20,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"mock-1","providerID":"mock","time":{"created":1798865068176,"completed":1798865077055},"finish":"tool-calls"}');
INSERT INTO message VALUES('msg_2d4b6cdc7001xKc65gNfnCbA1J','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865079751,1798865085789,'{"role":"user","time":{"created":1798865079751},"agent":"build","model":{"providerID":"mock","modelID":"mock-1"},"summary":{"diffs":[]}}');
INSERT INTO message VALUES('msg_2d4b6cdf4001anot42A4nReoTY','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865079796,1798865085453,'{"parentID":"msg_2d4b6cdc7001xKc65gNfnCbA1J","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/dev/shop","root":"/home/dev/shop"},"cost":0,"tokens":{"total":920,"input":900,"output":20,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"mock-1","providerID":"mock","time":{"created":1798865079796,"completed":1798865085452},"finish":"tool-calls"}');
INSERT INTO message VALUES('msg_2d4b6e416001hHbRkuY6fkDKNh','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865085462,1798865085743,'{"parentID":"msg_2d4b6cdc7001xKc65gNfnCbA1J","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/dev/shop","root":"/home/dev/shop"},"cost":0,"tokens":{"total":920,"input":900,"output":20,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"mock-1","providerID":"mock","time":{"created":1798865085462,"completed":1798865085742},"finish":"stop"}');
INSERT INTO message VALUES('msg_2d4b6f475001DsSbxj7349g6Du','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865089653,1798865089654,'{"time":{"created":1798865089653},"role":"user","agent":"build","model":{"providerID":"mock","modelID":"mock-1"}}');
INSERT INTO message VALUES('msg_2d4b6f484001SOylRAV5HeOSIE','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865089668,1798865089776,'{"parentID":"msg_2d4b6f475001DsSbxj7349g6Du","mode":"build","agent":"build","cost":0,"path":{"cwd":"/home/dev/shop","root":"/home/dev/shop"},"time":{"created":1798865089668,"completed":1798865089768},"role":"assistant","tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"modelID":"mock-1","providerID":"mock"}');
INSERT INTO message VALUES('msg_2d4b70355001eNN8MLXjLy6rXC','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865093461,1798865094111,'{"role":"user","time":{"created":1798865093461},"agent":"build","model":{"providerID":"mock","modelID":"mock-1"},"summary":{"diffs":[]}}');
INSERT INTO message VALUES('msg_2d4b70387001rJckWsf5Vy7LyR','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865093511,1798865093974,'{"parentID":"msg_2d4b70355001eNN8MLXjLy6rXC","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/dev/shop","root":"/home/dev/shop"},"cost":0,"tokens":{"total":920,"input":900,"output":20,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"mock-1","providerID":"mock","time":{"created":1798865093511,"completed":1798865093973},"finish":"stop"}');
INSERT INTO message VALUES('msg_2d4b7126a0010YsEMt79Czn0Js','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865097322,1798865098768,'{"role":"user","time":{"created":1798865097322},"agent":"build","model":{"providerID":"mock","modelID":"mock-1"},"summary":{"diffs":[]}}');
INSERT INTO message VALUES('msg_2d4b712c5001niYlFDaEGJqzMs','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865097413,1798865098286,'{"parentID":"msg_2d4b7126a0010YsEMt79Czn0Js","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/dev/shop","root":"/home/dev/shop"},"cost":0,"tokens":{"total":920,"input":900,"output":20,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"mock-1","providerID":"mock","time":{"created":1798865097413,"completed":1798865098282},"finish":"tool-calls"}');
INSERT INTO message VALUES('msg_2d4b7164f001nzUtf4b1vh3H09','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865098319,1798865098710,'{"parentID":"msg_2d4b7126a0010YsEMt79Czn0Js","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/dev/shop","root":"/home/dev/shop"},"cost":0,"tokens":{"total":920,"input":900,"output":20,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"mock-1","providerID":"mock","time":{"created":1798865098319,"completed":1798865098707},"finish":"stop"}');
INSERT INTO message VALUES('msg_2d4b7253a0015MySzOVW9LqnL9','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865102138,1798865102546,'{"role":"user","time":{"created":1798865102138},"agent":"build","model":{"providerID":"mock","modelID":"mock-1"},"summary":{"diffs":[]}}');
INSERT INTO message VALUES('msg_2d4b7258b001wjQCQSR7yJUkEu','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865102219,1798865107323,'{"parentID":"msg_2d4b7253a0015MySzOVW9LqnL9","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/dev/shop","root":"/home/dev/shop"},"cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"modelID":"mock-1","providerID":"mock","time":{"created":1798865102219,"completed":1798865107321},"error":{"name":"MessageAbortedError","data":{"message":"Aborted"}}}');
INSERT INTO message VALUES('msg_2d4b733fa001LhoLSk6JHk8WZ2','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865105914,1798865105917,'{"role":"user","time":{"created":1798865105914},"agent":"build","model":{"providerID":"mock","modelID":"mock-1"}}');
INSERT INTO message VALUES('msg_2d4b74824001EOR711zVGCfKNH','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865111076,1798865111215,'{"role":"user","time":{"created":1798865111076},"agent":"build","model":{"providerID":"mock","modelID":"mock-1"},"summary":{"diffs":[]}}');
INSERT INTO message VALUES('msg_2d4b7484c001G6f3GU2AvmpExZ','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865111116,1798865111247,'{"parentID":"msg_2d4b74824001EOR711zVGCfKNH","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/dev/shop","root":"/home/dev/shop"},"cost":0,"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"modelID":"mock-1","providerID":"mock","time":{"created":1798865111116,"completed":1798865111246},"error":{"name":"APIError","data":{"message":"Quota exceeded","statusCode":402,"isRetryable":false,"responseHeaders":{"content-length":"100","content-type":"application/json","date":"Sat, 02 Jan 2027 04:45:11 GMT","server":"BaseHTTP/0.6 Python/3.11.7"},"responseBody":"{\"error\": {\"message\": \"Quota exceeded\", \"type\": \"insufficient_quota\", \"code\": \"insufficient_quota\"}}","metadata":{"url":"http://127.0.0.1:8741/v1/chat/completions"}}}}');
CREATE TABLE `part` (
          `id` text PRIMARY KEY,
          `message_id` text NOT NULL,
          `session_id` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_part_message_id_message_id_fk` FOREIGN KEY (`message_id`) REFERENCES `message`(`id`) ON DELETE CASCADE
        );
INSERT INTO part VALUES('prt_2d4b69fee0017bUrpYpuvPSOjX','msg_2d4b69fd0001rwFbEVmL1AOPIr','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865068052,1798865068066,'{"type":"text","text":"Remove the cache"}');
INSERT INTO part VALUES('prt_2d4b6b2aa001UsiEbRgXT6yV2z','msg_2d4b6a08f001QzMuCCAHlBpAMh','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865072811,1798865072869,'{"type":"text","text":"Removing.","time":{"start":1798865072811,"end":1798865072867}}');
INSERT INTO part VALUES('prt_2d4b6b2ae001Kwu0RCnEA0X72g','msg_2d4b6a08f001QzMuCCAHlBpAMh','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865072814,1798865076883,'{"type":"tool","tool":"bash","callID":"call_90fe17f8e82e","state":{"status":"error","input":{"command":"rm -r cache"},"error":"The user rejected permission to use this specific tool call.","time":{"start":1798865072847,"end":1798865076876}}}');
INSERT INTO part VALUES('prt_2d4b6cdc7002Dzd8cHrgb8Gqsm','msg_2d4b6cdc7001xKc65gNfnCbA1J','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865079760,1798865079761,'{"type":"text","text":"Ask me"}');
INSERT INTO part VALUES('prt_2d4b6ce7c001U1wPUPQ9nqTJpO','msg_2d4b6cdf4001anot42A4nReoTY','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865079932,1798865085306,'{"type":"tool","tool":"question","callID":"call_da6935866632","state":{"status":"completed","input":{"questions":[{"question":"Which store?","header":"Store","options":[{"label":"SQLite","description":"one file"},{"label":"Postgres","description":"a server"}]}]},"output":"User has answered your questions: \"Which store?\"=\"Postgres\". You can now continue with the user''s answers in mind.","metadata":{"answers":[["Postgres"]],"truncated":false},"title":"Asked 1 question","time":{"start":1798865079956,"end":1798865085295}}}');
INSERT INTO part VALUES('prt_2d4b6e48e001gHPLwD2lp3Id5p','msg_2d4b6e416001hHbRkuY6fkDKNh','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865085582,1798865085595,'{"type":"text","text":"Noted.","time":{"start":1798865085582,"end":1798865085594}}');
INSERT INTO part VALUES('prt_2d4b6f4770013mKhz7WjBmFUHj','msg_2d4b6f475001DsSbxj7349g6Du','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865089656,1798865089667,'{"type":"text","text":"The following tool was executed by the user","synthetic":true}');
INSERT INTO part VALUES('prt_2d4b6f48f001WDkqGx691TaMEM','msg_2d4b6f484001SOylRAV5HeOSIE','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865089689,1798865089787,'{"type":"tool","tool":"bash","callID":"01MBABDX4F8RVKHVKG4D54YYDJ","state":{"status":"completed","time":{"start":1798865089679,"end":1798865089768},"input":{"command":"echo hi; exit 3"},"title":"","metadata":{"output":"hi\n"},"output":"hi\n"}}');
INSERT INTO part VALUES('prt_2d4b7035b001Q1J9qbLmqYnHYA','msg_2d4b70355001eNN8MLXjLy6rXC','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865093481,1798865093489,'{"type":"text","text":"LONG TEMPLATE BODY about the cart, carefully."}');
INSERT INTO part VALUES('prt_2d4b7044a00194uPF1C9Ylka2z','msg_2d4b70387001rJckWsf5Vy7LyR','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865093706,1798865093720,'{"type":"text","text":"MOCK-OK","time":{"start":1798865093706,"end":1798865093715}}');
INSERT INTO part VALUES('prt_2d4b71275001vUZeODamsdhux1','msg_2d4b7126a0010YsEMt79Czn0Js','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865097353,1798865097357,'{"type":"text","text":"See the picture"}');
INSERT INTO part VALUES('prt_2d4b71459001IWnDFBCwIR2xf9','msg_2d4b712c5001niYlFDaEGJqzMs','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865097817,1798865098110,'{"type":"tool","tool":"read","callID":"call_cf142446ae0a","state":{"status":"completed","input":{"filePath":"p.png"},"output":"Image read successfully","metadata":{"preview":"Image read successfully","truncated":false,"loaded":[]},"title":"p.png","time":{"start":1798865097863,"end":1798865098099},"attachments":[{"type":"file","mime":"image/png","url":"data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==","id":"prt_2d4b714d1001Rle3DcUaGEASwG","sessionID":"ses_d2b4960b7ffewQyk8hFU9ZywXV","messageID":"msg_2d4b712c5001niYlFDaEGJqzMs"}]}}');
INSERT INTO part VALUES('prt_2d4b7172e001Sc3MBQnhmFn9vq','msg_2d4b7164f001nzUtf4b1vh3H09','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865098545,1798865098558,'{"type":"text","text":"MOCK-OK","time":{"start":1798865098545,"end":1798865098557}}');
INSERT INTO part VALUES('prt_2d4b7253b001CJ28AkTW0TW3Vq','msg_2d4b7253a0015MySzOVW9LqnL9','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865102151,1798865102153,'{"type":"text","text":"Sleep now"}');
INSERT INTO part VALUES('prt_2d4b72722001FGCGCekyXD5w9B','msg_2d4b7258b001wjQCQSR7yJUkEu','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865102626,1798865107273,'{"type":"tool","tool":"bash","callID":"call_cbe4970df043","state":{"status":"completed","input":{"command":"sleep 25"},"output":"(no output)\n\n<shell_metadata>\nUser aborted the command\n</shell_metadata>","metadata":{"output":"(no output)\n\n<shell_metadata>\nUser aborted the command\n</shell_metadata>","exit":null,"truncated":false},"title":"sleep 25","time":{"start":1798865102683,"end":1798865107266}}}');
INSERT INTO part VALUES('prt_2d4b733fb001gcJXf1RwPSQxdN','msg_2d4b733fa001LhoLSk6JHk8WZ2','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865105918,1798865105919,'{"type":"text","text":"Keep the log line"}');
INSERT INTO part VALUES('prt_2d4b7482d001JgFUn7gZ43GwY3','msg_2d4b74824001EOR711zVGCfKNH','ses_d2b4960b7ffewQyk8hFU9ZywXV',1798865111093,1798865111097,'{"type":"text","text":"Break now"}');
CREATE TABLE `session` (
          `id` text PRIMARY KEY,
          `project_id` text NOT NULL,
          `workspace_id` text,
          `parent_id` text,
          `slug` text NOT NULL,
          `directory` text NOT NULL,
          `path` text,
          `title` text NOT NULL,
          `version` text NOT NULL,
          `share_url` text,
          `summary_additions` integer,
          `summary_deletions` integer,
          `summary_files` integer,
          `summary_diffs` text,
          `metadata` text,
          `cost` real DEFAULT 0 NOT NULL,
          `tokens_input` integer DEFAULT 0 NOT NULL,
          `tokens_output` integer DEFAULT 0 NOT NULL,
          `tokens_reasoning` integer DEFAULT 0 NOT NULL,
          `tokens_cache_read` integer DEFAULT 0 NOT NULL,
          `tokens_cache_write` integer DEFAULT 0 NOT NULL,
          `revert` text,
          `permission` text,
          `agent` text,
          `model` text,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `time_compacting` integer,
          `time_archived` integer,
          CONSTRAINT `fk_session_project_id_project_id_fk` FOREIGN KEY (`project_id`) REFERENCES `project`(`id`) ON DELETE CASCADE
        );
INSERT INTO session VALUES('ses_d2b4960b7ffewQyk8hFU9ZywXV','aabfcc3d1ee4a393bcd43ca2c5d256d68598da5a',NULL,NULL,'crisp-tiger','/home/dev/shop','','Mock title','1.19.5',NULL,0,0,0,NULL,NULL,0.0,5400,120,0,0,0,NULL,NULL,'build','{"id":"mock-1","providerID":"mock"}',1798865067848,1798865111204,NULL,NULL);
COMMIT;
