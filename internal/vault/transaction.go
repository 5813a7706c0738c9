package vault

import (
	"context"
	"database/sql"
	"encoding/json"
)

// transaction prepares each statement once, and holds the blocks that it has changed until it commits.
type transaction struct {
	ctx        context.Context
	tx         *sql.Tx
	statements map[string]*sql.Stmt
	edited     map[uint32]*block
}

// read runs work on one consistent view, and never waits for a writer.
func (v *Vault) read(ctx context.Context, work func(*transaction) error) error {
	return v.transact(ctx, &sql.TxOptions{ReadOnly: true}, work)
}

// write makes all of work's changes durable, or none.
func (v *Vault) write(ctx context.Context, work func(*transaction) error) error {
	return v.transact(ctx, nil, func(t *transaction) error {
		if err := work(t); err != nil {
			return err
		}
		return t.saveBlocks()
	})
}

func (v *Vault) transact(ctx context.Context, options *sql.TxOptions, work func(*transaction) error) error {
	tx, err := v.db.BeginTx(ctx, options)
	if err != nil {
		return v.explained(err)
	}
	defer func() { _ = tx.Rollback() }()
	if err = work(&transaction{ctx, tx, map[string]*sql.Stmt{}, map[uint32]*block{}}); err == nil {
		err = tx.Commit()
	}
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return v.explained(err)
}

// prepared statements run without a context: the driver would start a goroutine for each, and cancelling ends the transaction anyway.
func (t *transaction) prepared(query string) (statement *sql.Stmt, err error) {
	if statement = t.statements[query]; statement == nil {
		statement, err = t.tx.Prepare(query)
		t.statements[query] = statement
	}
	return statement, err
}

func (t *transaction) exec(query string, args ...any) error {
	statement, err := t.prepared(query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	return err
}

func (t *transaction) row(query string, args ...any) *sql.Row {
	if statement, err := t.prepared(query); err == nil {
		return statement.QueryRow(args...)
	}
	return t.tx.QueryRow(query, args...)
}

// each scans every row into the targets, and calls visit after each.
func (t *transaction) each(query string, args, targets []any, visit func() error) error {
	statement, err := t.prepared(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

func column[T any](t *transaction, query string, args ...any) (values []T, err error) {
	var value T
	err = t.each(query, args, []any{&value}, func() error {
		values = append(values, value)
		return nil
	})
	return values, err
}

// list makes values into one argument, for json_each.
func list[T any](values []T) string {
	encoded, _ := json.Marshal(append([]T{}, values...))
	return string(encoded)
}
