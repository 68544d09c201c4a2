package catalog

const headerSchema = `CREATE TABLE IF NOT EXISTS headers (source TEXT, id TEXT, PRIMARY KEY (source, id)) WITHOUT ROWID`
