;;; mentionls.el --- Complete and check @-mentions with Eglot  -*- lexical-binding: t -*-

;; Package-Requires: ((emacs "28.1") (eglot "1.9"))

;;; Commentary:

;; Load this file and add `mentionls-ensure' to `text-mode-hook'.
;;
;; Eglot gives diagnostics, hover, definitions and quick fixes.  Its completion
;; works on the symbol at point and filters by it, which loses a mention's @,
;; its slashes and the server's fuzzy matches.  So completion is done here.

;;; Code:

(require 'eglot)

(defconst mentionls--modes '(markdown-mode gfm-mode text-mode))

(add-to-list 'eglot-server-programs '((markdown-mode gfm-mode) "mentionls"))
;; Last, since modes with servers of their own, such as TeX's, derive from `text-mode'.
(add-to-list 'eglot-server-programs '(text-mode "mentionls") t)

(define-minor-mode mentionls-mode
  "Complete @-mentions with `completion-at-point'."
  ;; Before Emacs 30, `text-mode' gives the usual key to the spelling checker.
  :keymap '(([remap ispell-complete-word] . completion-at-point))
  (if mentionls-mode
      (add-hook 'completion-at-point-functions #'mentionls--complete -10 t)
    (remove-hook 'completion-at-point-functions #'mentionls--complete t)))

(defun mentionls-ensure ()
  "Start mentionls for this buffer, if it holds Markdown or plain text."
  (when (memq major-mode mentionls--modes)
    (mentionls-mode)
    (eglot-ensure)))

(defun mentionls--items ()
  "Return the server's completion items at point, best first."
  (when-let* ((server (eglot-current-server)))
    (eglot--signal-textDocument/didChange)
    (append (plist-get (jsonrpc-request server :textDocument/completion (eglot--TextDocumentPositionParams)) :items)
            nil)))

(defun mentionls--text (item)
  "Return the mention that ITEM inserts."
  (plist-get (plist-get item :textEdit) :newText))

(defun mentionls--record (item)
  "Tell the server that ITEM was accepted, which lifts it in later lists."
  (when-let* ((command (plist-get item :command)))
    (jsonrpc-async-request (eglot-current-server) :workspace/executeCommand
                           (list :command (plist-get command :command) :arguments (plist-get command :arguments)))))

(defun mentionls--attach (item)
  "Add what ITEM stands for to the end of an agent's prompt, if it has such text."
  (let ((whole (if (consp (plist-get item :data))
                   (progn (eglot--signal-textDocument/didChange)
                          (jsonrpc-request (eglot-current-server) :completionItem/resolve item))
                 item)))
    (save-excursion
      (seq-doseq (edit (plist-get whole :additionalTextEdits))
        (goto-char (point-max))
        (insert (plist-get edit :newText))))))

(defun mentionls--complete ()
  "Complete the mention at point.  For `completion-at-point-functions'."
  (when-let* ((items (mentionls--items))
              (range (plist-get (plist-get (car items) :textEdit) :range))
              (texts (mapcar #'mentionls--text items)))
    (list (eglot--lsp-position-to-point (plist-get range :start))
          (eglot--lsp-position-to-point (plist-get range :end))
          (lambda (typed _predicate action)
            (pcase action
              ('metadata '(metadata (category . mentionls)
                                    (display-sort-function . identity)
                                    (cycle-sort-function . identity)))
              ('lambda (equal texts (list typed)))
              ('t (copy-sequence texts))))
          :exit-function
          (lambda (text _status)
            (let ((item (seq-find (lambda (item) (equal (mentionls--text item) text)) items)))
              (mentionls--attach item)
              (mentionls--record item))))))

(defun mentionls--all (typed table predicate _point)
  "Return all of TABLE for TYPED and PREDICATE: the server has filtered it."
  (all-completions typed table predicate))

(defun mentionls--try (typed table predicate point)
  "Return TABLE's only mention, or else TYPED and POINT as they are.
PREDICATE is passed on to TABLE."
  (pcase (mentionls--all typed table predicate point)
    (`(,only) (or (equal only typed) (cons only (length only))))
    (_ (cons typed point))))

(add-to-list 'completion-styles-alist '(mentionls mentionls--try mentionls--all "The server's matches, as they are."))
(add-to-list 'completion-category-defaults '(mentionls (styles mentionls)))

(provide 'mentionls)

;;; mentionls.el ends here
