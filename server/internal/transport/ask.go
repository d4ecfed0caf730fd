package transport

import "context"

// Ask sends a request to the client, and decodes the answer into result. A handler must call [Request.Release] first.
func (s *Server) Ask(ctx context.Context, method string, params, result any) error {
	_, err := s.conn.Call(ctx, method, params, result)
	return err
}
